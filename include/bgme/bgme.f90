! bgme for Fortran 2008: the functions of bgme.h, with Fortran strings. See there for each one.
! Only bgme_abi_version and bgme_card_options are left out.
! SPDX-License-Identifier: MIT
!
! Compiled modules do not carry over between compilers, so compile this file with your program.
! A handle is a type(c_ptr), momenta are p(0:3, n_legs, n_events), and legs count from 0 as in C,
! as do subprocesses and the rows of the tables. Every array has C's axes in reverse: helicities
! are h(n_legs, n_events), and tags(2, n_legs, n_events).
module bgme
    use, intrinsic :: iso_c_binding
    implicit none
    private

    public :: bgme_version, bgme_last_error
    public :: bgme_process_create, bgme_process_destroy, bgme_process_check
    public :: bgme_evaluate, bgme_evaluate_batch
    public :: bgme_process_name, bgme_process_backend, bgme_process_legs, bgme_process_incoming
    public :: bgme_process_pdg, bgme_process_mass, bgme_process_alpha_s_powers
    public :: bgme_process_randoms, bgme_process_helicity_count, bgme_process_helicities
    public :: bgme_process_flow_count, bgme_process_flow
    public :: bgme_process_get_parameter, bgme_process_set_parameter, bgme_process_set_parameters
    public :: bgme_process_add, bgme_process_subprocess_count, bgme_process_subprocess
    public :: bgme_process_find, bgme_process_equivalent
    public :: bgme_process_ordering_count, bgme_process_ordering, bgme_process_colour_matrix

    integer(c_int), parameter, public :: &
        BGME_OK = 0, BGME_ERR_ARGUMENT = 1, BGME_ERR_PROCESS = 2, BGME_ERR_NO_DIAGRAM = 3, &
        BGME_ERR_OPTION = 4, BGME_ERR_FILE = 5, BGME_ERR_LIMIT = 6, BGME_ERR_MEMORY = 7, &
        BGME_ERR_EVENT = 8, BGME_ERR_BACKEND = 9, BGME_ERR_DEVICE = 10
    integer(c_int32_t), parameter, public :: &
        BGME_EVENT_OK = 0, BGME_EVENT_NOT_FINITE = 1, BGME_EVENT_OFF_SHELL = 2, &
        BGME_EVENT_NOT_CONSERVED = 3, BGME_EVENT_POLE = 4, BGME_EVENT_BAD_INPUT = 5, &
        BGME_EVENT_NO_DRAW = 6, BGME_EVENT_IMPRECISE = 7
    integer(c_int64_t), parameter, public :: BGME_MEMORY_HOST = 0, BGME_MEMORY_DEVICE = 1

    ! Set the arrays with c_loc; bgme_evaluate_batch fills in the size. The strides are intptr_t
    ! because Fortran 2008 has no kind for ptrdiff_t.
    type, bind(c), public :: bgme_batch
        integer(c_size_t) :: size = 0
        integer(c_size_t) :: n_events = 0
        type(c_ptr) :: momenta = c_null_ptr
        type(c_ptr) :: me2 = c_null_ptr
        integer(c_intptr_t) :: event_stride = 0
        integer(c_intptr_t) :: leg_stride = 0
        integer(c_intptr_t) :: component_stride = 0
        type(c_ptr) :: alpha_s = c_null_ptr
        type(c_ptr) :: status = c_null_ptr
        integer(c_int64_t) :: memory = BGME_MEMORY_HOST
        type(c_ptr) :: stream = c_null_ptr
        type(c_ptr) :: event_ids = c_null_ptr
        type(c_ptr) :: random = c_null_ptr
        type(c_ptr) :: helicities = c_null_ptr
        type(c_ptr) :: chosen_helicities = c_null_ptr
        type(c_ptr) :: colour_tags = c_null_ptr
        type(c_ptr) :: helicity_values = c_null_ptr
        type(c_ptr) :: subprocess = c_null_ptr
        type(c_ptr) :: rounding_errors = c_null_ptr
        type(c_ptr) :: colour_correlations = c_null_ptr
        type(c_ptr) :: spin_tensors = c_null_ptr
        type(c_ptr) :: spin_vectors = c_null_ptr
        type(c_ptr) :: spin_correlations = c_null_ptr
        type(c_ptr) :: amplitudes = c_null_ptr
        integer(c_int64_t) :: density_legs = 0
        type(c_ptr) :: density_matrices = c_null_ptr
        type(c_ptr) :: momentum_gradient = c_null_ptr
        type(c_ptr) :: parameter_gradient = c_null_ptr
        type(c_ptr) :: polynomial = c_null_ptr
        integer(c_size_t) :: n_parameter_sets = 0
        type(c_ptr) :: parameter_sets = c_null_ptr
        type(c_ptr) :: set_values = c_null_ptr
    end type

    ! Functions that Fortran can call as they are.
    interface
        subroutine bgme_process_destroy(process) bind(c)
            import
            type(c_ptr), value :: process
        end subroutine
        integer(c_int) function bgme_process_legs(process) bind(c)
            import
            type(c_ptr), value :: process
        end function
        integer(c_int) function bgme_process_incoming(process) bind(c)
            import
            type(c_ptr), value :: process
        end function
        integer(c_int) function bgme_process_pdg(process, leg) bind(c)
            import
            type(c_ptr), value :: process
            integer(c_int), value :: leg
        end function
        real(c_double) function bgme_process_mass(process, leg) bind(c)
            import
            type(c_ptr), value :: process
            integer(c_int), value :: leg
        end function
        integer(c_int) function bgme_process_alpha_s_powers(process, lowest, highest) bind(c)
            import
            type(c_ptr), value :: process
            integer(c_int), intent(out) :: lowest, highest
        end function
        integer(c_int) function bgme_process_randoms(process) bind(c)
            import
            type(c_ptr), value :: process
        end function
        integer(c_size_t) function bgme_process_helicity_count(process) bind(c)
            import
            type(c_ptr), value :: process
        end function
        integer(c_int) function bgme_process_helicities(process, row, helicities) bind(c)
            import
            type(c_ptr), value :: process
            integer(c_size_t), value :: row
            integer(c_int8_t), intent(out) :: helicities(*)
        end function
        integer(c_int64_t) function bgme_process_flow_count(process) bind(c)
            import
            type(c_ptr), value :: process
        end function
        integer(c_int) function bgme_process_flow(process, row, tags) bind(c)
            import
            type(c_ptr), value :: process
            integer(c_int64_t), value :: row
            integer(c_int32_t), intent(out) :: tags(2, *)
        end function
        integer(c_int) function bgme_process_subprocess_count(process) bind(c)
            import
            type(c_ptr), value :: process
        end function
        type(c_ptr) function bgme_process_subprocess(process, index) bind(c)
            import
            type(c_ptr), value :: process
            integer(c_int), value :: index
        end function
        integer(c_int) function bgme_process_find(process, n_incoming, n_legs, pdg, order) bind(c)
            import
            type(c_ptr), value :: process
            integer(c_int), value :: n_incoming, n_legs
            integer(c_int), intent(in) :: pdg(*)
            integer(c_int), intent(out) :: order(*)
        end function
        integer(c_int) function bgme_process_equivalent(process, index) bind(c)
            import
            type(c_ptr), value :: process
            integer(c_int), value :: index
        end function
        integer(c_size_t) function bgme_process_ordering_count(process) bind(c)
            import
            type(c_ptr), value :: process
        end function
        integer(c_int) function bgme_process_ordering(process, row, legs) bind(c)
            import
            type(c_ptr), value :: process
            integer(c_size_t), value :: row
            integer(c_int), intent(out) :: legs(*)
        end function
        integer(c_int) function bgme_process_colour_matrix(process, matrix) bind(c)
            import
            type(c_ptr), value :: process
            real(c_double), intent(out) :: matrix(*)
        end function
    end interface

    ! Functions that are wrapped below.
    interface
        type(c_ptr) function c_version() bind(c, name='bgme_version')
            import
        end function
        type(c_ptr) function c_last_error() bind(c, name='bgme_last_error')
            import
        end function
        integer(c_int) function c_create(name, options, process) bind(c, name='bgme_process_create')
            import
            character(kind=c_char), intent(in) :: name(*), options(*)
            type(c_ptr), intent(out) :: process
        end function
        integer(c_int) function c_check(name, options) bind(c, name='bgme_process_check')
            import
            character(kind=c_char), intent(in) :: name(*), options(*)
        end function
        integer(c_int) function c_evaluate(process, n_events, momenta, me2) &
            bind(c, name='bgme_evaluate')
            import
            type(c_ptr), value :: process
            integer(c_size_t), value :: n_events
            real(c_double), intent(in) :: momenta(*)
            real(c_double), intent(out) :: me2(*)
        end function
        integer(c_int) function c_evaluate_batch(process, batch) bind(c, name='bgme_evaluate_batch')
            import
            type(c_ptr), value :: process
            type(bgme_batch), intent(in) :: batch
        end function
        type(c_ptr) function c_name(process) bind(c, name='bgme_process_name')
            import
            type(c_ptr), value :: process
        end function
        type(c_ptr) function c_backend(process) bind(c, name='bgme_process_backend')
            import
            type(c_ptr), value :: process
        end function
        integer(c_int) function c_get_parameter(process, name, value) &
            bind(c, name='bgme_process_get_parameter')
            import
            type(c_ptr), value :: process
            character(kind=c_char), intent(in) :: name(*)
            real(c_double), intent(out) :: value
        end function
        integer(c_int) function c_set_parameter(process, name, value) &
            bind(c, name='bgme_process_set_parameter')
            import
            type(c_ptr), value :: process
            character(kind=c_char), intent(in) :: name(*)
            real(c_double), value :: value
        end function
        integer(c_int) function c_set_parameters(process, count, names, values) &
            bind(c, name='bgme_process_set_parameters')
            import
            type(c_ptr), value :: process
            integer(c_size_t), value :: count
            type(c_ptr), intent(in) :: names(*)
            real(c_double), intent(in) :: values(*)
        end function
        integer(c_int) function c_add(process, more) bind(c, name='bgme_process_add')
            import
            type(c_ptr), value :: process
            character(kind=c_char), intent(in) :: more(*)
        end function
        integer(c_size_t) function strlen(text) bind(c)
            import
            type(c_ptr), value :: text
        end function
    end interface

contains

    function from_c(address) result(text)
        type(c_ptr), intent(in) :: address
        character(len=:), allocatable :: text
        character(kind=c_char), pointer :: characters(:)
        call c_f_pointer(address, characters, [strlen(address)])
        allocate (character(len=size(characters)) :: text)
        text(:) = transfer(characters, text)
    end function

    function bgme_version() result(text)
        character(len=:), allocatable :: text
        text = from_c(c_version())
    end function

    function bgme_last_error() result(text)
        character(len=:), allocatable :: text
        text = from_c(c_last_error())
    end function

    integer(c_int) function bgme_process_create(name, options, process)
        character(len=*), intent(in) :: name, options
        type(c_ptr), intent(out) :: process
        bgme_process_create = c_create(trim(name)//c_null_char, trim(options)//c_null_char, process)
    end function

    integer(c_int) function bgme_process_check(name, options)
        character(len=*), intent(in) :: name, options
        bgme_process_check = c_check(trim(name)//c_null_char, trim(options)//c_null_char)
    end function

    integer(c_int) function bgme_evaluate(process, n_events, momenta, me2)
        type(c_ptr), intent(in) :: process
        integer, intent(in) :: n_events
        real(c_double), intent(in) :: momenta(*)
        real(c_double), intent(out) :: me2(*)
        bgme_evaluate = c_evaluate(process, int(n_events, c_size_t), momenta, me2)
    end function

    integer(c_int) function bgme_evaluate_batch(process, batch)
        type(c_ptr), intent(in) :: process
        type(bgme_batch), intent(in) :: batch
        type(bgme_batch) :: sized
        sized = batch
        sized%size = c_sizeof(sized)
        bgme_evaluate_batch = c_evaluate_batch(process, sized)
    end function

    function bgme_process_name(process) result(text)
        type(c_ptr), intent(in) :: process
        character(len=:), allocatable :: text
        text = from_c(c_name(process))
    end function

    function bgme_process_backend(process) result(text)
        type(c_ptr), intent(in) :: process
        character(len=:), allocatable :: text
        text = from_c(c_backend(process))
    end function

    integer(c_int) function bgme_process_get_parameter(process, name, value)
        type(c_ptr), intent(in) :: process
        character(len=*), intent(in) :: name
        real(c_double), intent(out) :: value
        bgme_process_get_parameter = c_get_parameter(process, trim(name)//c_null_char, value)
    end function

    integer(c_int) function bgme_process_set_parameter(process, name, value)
        type(c_ptr), intent(in) :: process
        character(len=*), intent(in) :: name
        real(c_double), intent(in) :: value
        bgme_process_set_parameter = c_set_parameter(process, trim(name)//c_null_char, value)
    end function

    ! There is a value for each name.
    integer(c_int) function bgme_process_set_parameters(process, names, values)
        type(c_ptr), intent(in) :: process
        character(len=*), intent(in) :: names(:)
        real(c_double), intent(in) :: values(size(names))
        character(kind=c_char), target :: texts(len(names) + 1, size(names))
        type(c_ptr) :: addresses(size(names))
        integer :: i
        do i = 1, size(names)
            texts(:len_trim(names(i)) + 1, i) = transfer(trim(names(i))//c_null_char, texts(:, i))
            addresses(i) = c_loc(texts(1, i))
        end do
        bgme_process_set_parameters = &
            c_set_parameters(process, size(names, kind=c_size_t), addresses, values)
    end function

    integer(c_int) function bgme_process_add(process, more)
        type(c_ptr), intent(in) :: process
        character(len=*), intent(in) :: more
        bgme_process_add = c_add(process, trim(more)//c_null_char)
    end function

end module
