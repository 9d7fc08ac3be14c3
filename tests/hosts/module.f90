! Every procedure of the Fortran module.
program test_module
    use, intrinsic :: iso_c_binding
    use bgme
    implicit none

    real(c_double), parameter :: pi = acos(-1d0), at_right_angles = (4*pi*0.118d0)**2*243/16
    real(c_double), parameter :: event(0:3, 4) = &
        reshape([1, 0, 0, 1, 1, 0, 0, -1, 1, 1, 0, 0, 1, -1, 0, 0], [4, 4])
    character(len=40), parameter :: padded_name = '21 21 -> 21 21'
    type(c_ptr) :: process
    type(bgme_batch) :: batch
    real(c_double), target :: momenta(3, 4, 0:3), me2(3), alpha_s(3) = [0.118d0, 0.236d0, 0.118d0]
    integer(c_int32_t), target :: status(3)
    real(c_double) :: value
    integer(c_int) :: lowest, highest
    integer :: i

    call expect(index(bgme_version(), '.') > 1, 'version')
    call expect(bgme_process_check('u u~ > g g', '') == BGME_OK, 'exists')
    call expect(bgme_process_check('g g > e+ e-', '') == BGME_ERR_NO_DIAGRAM, 'does not exist')
    call expect(bgme_process_create('g g > g g', 'mint=1', process) == BGME_ERR_OPTION, 'option')
    call expect(.not. c_associated(process), 'no handle after a failure')
    call expect(index(bgme_last_error(), 'mint') > 0, 'message')
    call expect(len(bgme_process_name(process)) == 0, 'empty string')

    call expect(bgme_process_create(padded_name, 'MT=170', process) == BGME_OK, 'create')
    call expect(bgme_process_name(process) == 'g g > g g', 'name')
    call expect(bgme_process_backend(process) == 'cpu', 'backend')
    call expect(bgme_process_legs(process) == 4, 'legs')
    call expect(bgme_process_incoming(process) == 2, 'incoming')
    call expect(bgme_process_pdg(process, 3) == 21, 'pdg')
    call expect(bgme_process_alpha_s_powers(process, lowest, highest) == BGME_OK, 'powers')
    call expect(lowest == 2 .and. highest == 2, 'values of the powers')
    call expect(bgme_process_set_parameter(process, 'MT  ', 175d0) == BGME_OK, 'set')
    call expect(bgme_process_get_parameter(process, 'mt', value) == BGME_OK, 'get')
    call expect(abs(value - 175) < 1d-12, 'value of the parameter')

    ! The event index runs fastest, so no stride has its default.
    do i = 1, 3
        momenta(i, :, :) = transpose(event)
    end do
    momenta(3, 1, 0) = 2
    batch = bgme_batch(n_events=3, momenta=c_loc(momenta), me2=c_loc(me2), event_stride=1, &
                       leg_stride=3, component_stride=12, alpha_s=c_loc(alpha_s), &
                       status=c_loc(status))
    call expect(bgme_evaluate_batch(process, batch) == BGME_ERR_EVENT, 'batch')
    call expect(all(abs(me2(1:2)/at_right_angles - [1, 4]) < 1d-12), 'values')
    call expect(all(status(1:2) == BGME_EVENT_OK) .and. status(3) /= BGME_EVENT_OK, 'statuses')
    batch%memory = BGME_MEMORY_DEVICE
    call expect(all(bgme_evaluate_batch(process, batch) /= [BGME_OK, BGME_ERR_EVENT]), 'device')
    call test_helicities_and_flows()
    call test_amplitudes()
    call bgme_process_destroy(process)
    call test_groups()

contains

    subroutine test_amplitudes()
        real(c_double), target :: p(0:3, 4), total, pairs(6), gradient(0:3, 4)
        complex(c_double_complex), target :: amplitudes(2, 16)
        real(c_double) :: matrix(2, 2)
        integer(c_int) :: legs(4)

        call expect(bgme_process_ordering_count(process) == 2, 'ordering count')
        call expect(bgme_process_ordering(process, 1_c_size_t, legs) == BGME_OK, 'ordering')
        call expect(sum(2**legs) == 15, 'an ordering has each gluon once')
        call expect(bgme_process_colour_matrix(process, matrix) == BGME_OK, 'colour matrix')
        p = event
        batch = bgme_batch(n_events=1, momenta=c_loc(p), me2=c_loc(total), &
                           colour_correlations=c_loc(pairs), amplitudes=c_loc(amplitudes), &
                           momentum_gradient=c_loc(gradient))
        gradient = 1
        call expect(bgme_evaluate_batch(process, batch) == BGME_OK, 'amplitudes')
        call expect(abs(sum(conjg(amplitudes)*matmul(matrix, amplitudes))/total - 1) < 1d-12, &
                    'amplitudes give the value')
        call expect(abs(sum(pairs)/total + 6) < 1d-12, 'colour is conserved')
        call expect(abs(sum(gradient*p)/total) < 1d-12, 'the value has no dimension')
    end subroutine

    subroutine test_groups()
        type(c_ptr) :: group, member
        real(c_double), target :: p(0:3, 4), total
        integer(c_int32_t), target :: which
        integer(c_int) :: order(4)

        call expect(bgme_process_create('u u~ > g g; d d~ > g g', '', group) == BGME_OK, 'group')
        call expect(bgme_process_add(group, 'g g > g g  ') == BGME_OK, 'add')
        call expect(bgme_process_subprocess_count(group) == 3, 'subprocess count')
        call expect(bgme_process_equivalent(group, 1) == 0, 'equivalent')
        call expect(bgme_process_find(group, 2, 4, [-1, 1, 21, 21], order) == 1, 'find')
        call expect(all(order(1:2) == [1, 0]), 'order')
        member = bgme_process_subprocess(group, 2)
        call expect(bgme_process_name(member) == 'g g > g g', 'subprocess')
        call expect(bgme_process_set_parameters(group, ['MT   ', 'aS   ', 'aEWM1'], &
                                                [170d0, 0.236d0, 128d0]) == BGME_OK, 'set several')
        p = event
        which = 2
        batch = bgme_batch(n_events=1, momenta=c_loc(p), me2=c_loc(total), subprocess=c_loc(which))
        call expect(bgme_evaluate_batch(group, batch) == BGME_OK, 'batch of a group')
        call expect(abs(total/at_right_angles - 4) < 1d-12, 'value of a subprocess')
        call bgme_process_destroy(group)
    end subroutine

    subroutine test_helicities_and_flows()
        real(c_double), target :: p(0:3, 4), total, part, parts(0:15), random(2)
        integer(c_int64_t), target :: id
        integer(c_int8_t), target :: chosen(4), row(4)
        integer(c_int32_t), target :: tags(2, 4), flow(2, 4)
        integer(c_int64_t) :: k, matches
        logical :: seen(0:15)

        call expect(bgme_process_randoms(process) == 2, 'randoms')
        call expect(bgme_process_helicity_count(process) == 16, 'helicity count')
        call expect(bgme_process_flow_count(process) == 6, 'flow count')
        call expect(bgme_process_helicities(process, 5_c_size_t, row) == BGME_OK, 'helicities')
        call expect(all(row == [-1, 1, -1, 1]), 'row of helicities')

        p = event
        random = [0.999d0, 0.5d0]
        batch = bgme_batch(n_events=1, momenta=c_loc(p), me2=c_loc(total), random=c_loc(random), &
                           chosen_helicities=c_loc(chosen), colour_tags=c_loc(tags), &
                           helicity_values=c_loc(parts))
        call expect(bgme_evaluate_batch(process, batch) == BGME_OK, 'choose')
        call expect(abs(sum(parts)/total - 1) < 1d-12, 'parts add up')
        call expect(parts(sum([8, 4, 2, 1], mask=chosen > 0)) > 1d-3*total, 'chosen helicities')
        matches = 0
        do k = 0, 5
            call expect(bgme_process_flow(process, k, flow) == BGME_OK, 'flow')
            if (all(flow == tags)) matches = matches + 1
        end do
        call expect(matches == 1, 'the chosen flow is in the table')

        ! Sixteen calls with one id all choose the same.
        seen = .false.
        id = 7
        batch%random = c_null_ptr
        batch%event_ids = c_loc(id)
        do k = 1, 16
            call expect(bgme_evaluate_batch(process, batch) == BGME_OK, 'ids')
            seen(sum([8, 4, 2, 1], mask=chosen > 0)) = .true.
        end do
        call expect(count(seen) == 1, 'an id fixes the choice')

        batch = bgme_batch(n_events=1, momenta=c_loc(p), me2=c_loc(part), helicities=c_loc(row))
        call expect(bgme_evaluate_batch(process, batch) == BGME_OK, 'fixed helicities')
        call expect(abs(part/parts(5) - 1) < 1d-12, 'their part')
    end subroutine

    subroutine expect(holds, what)
        logical, intent(in) :: holds
        character(len=*), intent(in) :: what
        if (holds) return
        print '(2a)', 'failed: ', what
        error stop 1
    end subroutine

end program
