# Runs on the staged files of the package. Debian's zsh does not search /usr/share/zsh/site-functions.
set(zsh "${CPACK_TEMPORARY_DIRECTORY}${CPACK_PACKAGING_INSTALL_PREFIX}/share/zsh")
file(RENAME "${zsh}/site-functions" "${zsh}/vendor-completions")
