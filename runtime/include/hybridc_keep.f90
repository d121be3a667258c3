! The functions of hybridc_keep.h, for Fortran. Arrays must be contiguous, or the compiler passes a copy, and should
! have the attribute `target`. The dummies have no intent, since these calls may fill the array.
module hybridc_keeping
    use, intrinsic :: iso_c_binding, only: c_int, c_size_t
    implicit none
    private :: c_int, c_size_t

    interface
        subroutine hybridc_keep(array, bytes) bind(c)
            import :: c_size_t
            type(*) :: array(*)
            integer(c_size_t), value :: bytes
        end subroutine

        subroutine hybridc_stop_keeping(array) bind(c)
            type(*) :: array(*)
        end subroutine

        subroutine hybridc_keep_library_data(is_on) bind(c)
            import :: c_int
            integer(c_int), value :: is_on
        end subroutine

        subroutine hybridc_will_read(part, bytes) bind(c)
            import :: c_size_t
            type(*) :: part(*)
            integer(c_size_t), value :: bytes
        end subroutine

        subroutine hybridc_will_write(part, bytes) bind(c)
            import :: c_size_t
            type(*) :: part(*)
            integer(c_size_t), value :: bytes
        end subroutine
    end interface
end module
