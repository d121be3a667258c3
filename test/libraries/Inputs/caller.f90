program caller
    use, intrinsic :: iso_c_binding
    use hybridc_keeping
    implicit none
    interface
        subroutine ocean_step(columns, t) bind(c)
            import :: c_double, c_int
            integer(c_int), value :: columns
            real(c_double) :: t(*)
        end subroutine
    end interface
    procedure(ocean_step), bind(c) :: ice_step
    real(c_double), target, save :: t(8, 500) = 1
    integer :: step

    call ocean_step(500, t)
    print '(es16.9)', sum(t)
    call hybridc_keep(t, c_sizeof(t))
    do step = 1, 10
        call ice_step(500, t)
        call ocean_step(500, t)
    end do
    call hybridc_will_read(t(1, 7), 8 * c_sizeof(t(1, 7)))
    print '(es16.9)', sum(t(:, 7))
    call hybridc_stop_keeping(t)
    print '(es16.9)', sum(t)
end program
