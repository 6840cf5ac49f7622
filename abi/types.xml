<abi-corpus version='2.1'>
  <elf-variable-symbols>
    <elf-symbol name='abi_gsy_all' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_gsy_alloc' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_gsy_allocations_close_' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_gsy_allocations_open_' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_gsy_always' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_gsy_and' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_gsy_answered' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_gsy_any' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_gsy_any_double' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_gsy_any_float' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_gsy_assertion_free' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_gsy_assertion_keep' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_gsy_at_least' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_gsy_at_most' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_gsy_attach' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_gsy_bool' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_gsy_bytes' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_gsy_caption' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_gsy_check_bytes_' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_gsy_check_failed_' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_gsy_check_text_' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_gsy_choice' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_gsy_clingo_contains' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_gsy_clingo_cost' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_gsy_clingo_custom' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_gsy_clingo_equals' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_gsy_clingo_optimal' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_gsy_clingo_solve' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_gsy_clingo_subset_of' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_gsy_clingo_superset_of' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_gsy_constant' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_gsy_custom' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_gsy_defer' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_gsy_double' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_gsy_double_array' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_gsy_each_next_' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_gsy_each_open_' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_gsy_enter_body_' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_gsy_eventually' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_gsy_exactly' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_gsy_exit_body_' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_gsy_fail' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_gsy_fault' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_gsy_fault_fired' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_gsy_fewer_than' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_gsy_filter' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_gsy_first' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_gsy_flag' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_gsy_float' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_gsy_fsm_action' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_gsy_fsm_add_to_all' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_gsy_fsm_current' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_gsy_fsm_disable' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_gsy_fsm_enable' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_gsy_fsm_favour_unvisited' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_gsy_fsm_find' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_gsy_fsm_invariant' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_gsy_fsm_new' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_gsy_fsm_setup' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_gsy_fsm_state' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_gsy_fsm_teardown' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_gsy_fsm_test' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_gsy_fuzz_' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_gsy_fuzz_target_' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_gsy_group_open_' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_gsy_history_add' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_gsy_history_blocked' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_gsy_history_call' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_gsy_history_cancel' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_gsy_history_check' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_gsy_history_clear' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_gsy_history_count' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_gsy_history_explain' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_gsy_history_free' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_gsy_history_new' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_gsy_history_operation' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_gsy_history_order' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_gsy_history_reason' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_gsy_history_return' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_gsy_implies' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_gsy_int' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_gsy_int_array' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_gsy_item_and' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_gsy_item_equivalent' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_gsy_item_false' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_gsy_item_implies' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_gsy_item_is' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_gsy_item_not' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_gsy_item_or' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_gsy_item_true' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_gsy_label' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_gsy_last' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_gsy_lose_power' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_gsy_machine_invariant' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_gsy_machine_new' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_gsy_machine_recovery' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_gsy_machine_rule' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_gsy_machine_run' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_gsy_machine_setup' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_gsy_machine_teardown' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_gsy_machine_test' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_gsy_main' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_gsy_model_command' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_gsy_model_invariant' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_gsy_model_new' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_gsy_model_spec' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_gsy_model_test' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_gsy_monitor_advance' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_gsy_monitor_error' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_gsy_monitor_feed' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_gsy_monitor_finish' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_gsy_monitor_free' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_gsy_monitor_items' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_gsy_monitor_new' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_gsy_monitor_outcome' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_gsy_monitor_report' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_gsy_monitor_reset' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_gsy_more_than' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_gsy_next' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_gsy_not' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_gsy_note' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_gsy_now' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_gsy_or' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_gsy_pool_add' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_gsy_pool_at' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_gsy_pool_new' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_gsy_pool_pick' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_gsy_pool_pick_if' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_gsy_pool_pop' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_gsy_pool_push' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_gsy_pool_size' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_gsy_pool_take' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_gsy_proposal_get' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_gsy_proposal_set' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_gsy_proposal_try' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_gsy_quantify' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_gsy_recorder' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_gsy_ref_bind' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_gsy_ref_pick' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_gsy_ref_real' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_gsy_register' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_gsy_regression_' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_gsy_reject_' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_gsy_run' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_gsy_scenario_break' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_gsy_scenario_command' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_gsy_scenario_config_of' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_gsy_scenario_copy' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_gsy_scenario_crash' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_gsy_scenario_crash_at_write' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_gsy_scenario_equal' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_gsy_scenario_error' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_gsy_scenario_free' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_gsy_scenario_heal' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_gsy_scenario_isolate' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_gsy_scenario_load' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_gsy_scenario_new' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_gsy_scenario_partition' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_gsy_scenario_print' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_gsy_scenario_print_c' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_gsy_scenario_reconnect' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_gsy_scenario_restart' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_gsy_scenario_resume' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_gsy_scenario_role' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_gsy_scenario_role_name' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_gsy_scenario_save' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_gsy_scenario_sever' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_gsy_scenario_skew' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_gsy_scenario_step_at' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_gsy_scenario_step_count' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_gsy_scenario_suspend' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_gsy_scenario_test' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_gsy_scope_close_' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_gsy_score' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_gsy_show' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_gsy_sim_alloc' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_gsy_sim_answer' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_gsy_sim_cancel_timer' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_gsy_sim_case' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_gsy_sim_clock_ms' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_gsy_sim_data' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_gsy_sim_emit' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_gsy_sim_event_at' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_gsy_sim_event_count' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_gsy_sim_failure' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_gsy_sim_file_size' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_gsy_sim_free' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_gsy_sim_give_up' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_gsy_sim_hash' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_gsy_sim_id' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_gsy_sim_node_count' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_gsy_sim_note' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_gsy_sim_now_ms' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_gsy_sim_print_trace' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_gsy_sim_random' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_gsy_sim_read' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_gsy_sim_realloc' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_gsy_sim_refuse' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_gsy_sim_release' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_gsy_sim_run' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_gsy_sim_run_alone' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_gsy_sim_send' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_gsy_sim_set_timer' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_gsy_sim_skew_ms' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_gsy_sim_state' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_gsy_sim_sync' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_gsy_sim_sync_now' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_gsy_sim_test' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_gsy_sim_truncate' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_gsy_sim_waiting' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_gsy_sim_world' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_gsy_sim_write' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_gsy_sometimes' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_gsy_spec_free' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_gsy_spec_keep' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_gsy_state_id' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_gsy_state_lead_to_all' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_gsy_state_name' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_gsy_state_precondition' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_gsy_state_transition' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_gsy_stays_powered' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_gsy_test_free' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_gsy_test_new' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_gsy_text' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_gsy_text_from' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_gsy_tracing' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_gsy_uint' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_gsy_uint_array' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_gsy_uncaught_' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_gsy_unequal_' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_gsy_until' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_gsy_watch' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='abi_gsy_within' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
  </elf-variable-symbols>
  <abi-instr address-size='64' path='&lt;stdin&gt;' language='LANG_C11'>
    <type-decl name='bool' size-in-bits='8' id='c894953d'/>
    <type-decl name='char' size-in-bits='8' id='a84c031d'/>
    <array-type-def dimensions='1' type-id='a84c031d' size-in-bits='8' id='89feb1ec'>
      <subrange length='1' type-id='f0981eeb' id='52f813b4'/>
    </array-type-def>
    <array-type-def dimensions='1' type-id='a84c031d' size-in-bits='160' id='664ac0b7'>
      <subrange length='20' type-id='f0981eeb' id='fdca39cf'/>
    </array-type-def>
    <type-decl name='double' size-in-bits='64' id='a0eb0f08'/>
    <enum-decl name='gsy_conclusion' id='ef7572dd'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='GSY_SPEC_INCONCLUSIVE' value='0'/>
      <enumerator name='GSY_SPEC_HOLDS' value='1'/>
      <enumerator name='GSY_SPEC_VIOLATED' value='2'/>
      <enumerator name='GSY_SPEC_OPEN' value='3'/>
      <enumerator name='GSY_SPEC_ERROR' value='4'/>
    </enum-decl>
    <enum-decl name='gsy_deadline_unit' id='c17374bd'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='GSY_ITEMS' value='1'/>
      <enumerator name='GSY_TICKS' value='2'/>
    </enum-decl>
    <enum-decl name='gsy_history_verdict' id='c049e488'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='GSY_HISTORY_LINEARIZABLE' value='0'/>
      <enumerator name='GSY_HISTORY_VIOLATION' value='1'/>
      <enumerator name='GSY_HISTORY_MISUSE' value='2'/>
      <enumerator name='GSY_HISTORY_UNKNOWN' value='3'/>
    </enum-decl>
    <enum-decl name='gsy_operand_type_' id='e4fd26ed'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='GSY_SIGNED_' value='0'/>
      <enumerator name='GSY_UNSIGNED_' value='1'/>
      <enumerator name='GSY_REAL_' value='2'/>
      <enumerator name='GSY_POINTER_' value='3'/>
    </enum-decl>
    <enum-decl name='gsy_result_type' id='61d8361c'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='GSY_RESULT_OTHER' value='0'/>
      <enumerator name='GSY_RESULT_NONE' value='1'/>
      <enumerator name='GSY_RESULT_BOOL' value='2'/>
      <enumerator name='GSY_RESULT_SIGNED' value='3'/>
      <enumerator name='GSY_RESULT_UNSIGNED' value='4'/>
      <enumerator name='GSY_RESULT_REAL' value='5'/>
    </enum-decl>
    <enum-decl name='gsy_sim_kind' id='88fa008c'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='GSY_SIM_COMMAND' value='0'/>
      <enumerator name='GSY_SIM_CRASH' value='1'/>
      <enumerator name='GSY_SIM_CRASH_AT_WRITE' value='2'/>
      <enumerator name='GSY_SIM_RESTART' value='3'/>
      <enumerator name='GSY_SIM_SUSPEND' value='4'/>
      <enumerator name='GSY_SIM_RESUME' value='5'/>
      <enumerator name='GSY_SIM_SEVER' value='6'/>
      <enumerator name='GSY_SIM_RECONNECT' value='7'/>
      <enumerator name='GSY_SIM_PARTITION' value='8'/>
      <enumerator name='GSY_SIM_ISOLATE' value='9'/>
      <enumerator name='GSY_SIM_HEAL' value='10'/>
      <enumerator name='GSY_SIM_BREAK' value='11'/>
      <enumerator name='GSY_SIM_SKEW' value='12'/>
      <enumerator name='GSY_SIM_SKIP' value='32'/>
      <enumerator name='GSY_SIM_START' value='33'/>
      <enumerator name='GSY_SIM_SEND' value='34'/>
      <enumerator name='GSY_SIM_DUPLICATE' value='35'/>
      <enumerator name='GSY_SIM_DELAY' value='36'/>
      <enumerator name='GSY_SIM_DELIVER' value='37'/>
      <enumerator name='GSY_SIM_DROP' value='38'/>
      <enumerator name='GSY_SIM_DISCONNECT' value='39'/>
      <enumerator name='GSY_SIM_HOLD' value='40'/>
      <enumerator name='GSY_SIM_SET_TIMER' value='41'/>
      <enumerator name='GSY_SIM_CANCEL_TIMER' value='42'/>
      <enumerator name='GSY_SIM_TIMER' value='43'/>
      <enumerator name='GSY_SIM_WRITE' value='44'/>
      <enumerator name='GSY_SIM_TRUNCATE' value='45'/>
      <enumerator name='GSY_SIM_SYNC' value='46'/>
      <enumerator name='GSY_SIM_SYNCED' value='47'/>
      <enumerator name='GSY_SIM_UNDO' value='48'/>
      <enumerator name='GSY_SIM_REQUEST' value='49'/>
      <enumerator name='GSY_SIM_ANSWER' value='50'/>
      <enumerator name='GSY_SIM_REFUSE' value='51'/>
      <enumerator name='GSY_SIM_GIVE_UP' value='52'/>
      <enumerator name='GSY_SIM_EMIT' value='53'/>
      <enumerator name='GSY_SIM_NOTE' value='54'/>
      <enumerator name='GSY_SIM_SETTLE' value='55'/>
    </enum-decl>
    <enum-decl name='gsy_sim_reason' id='0b89d2be'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='GSY_SIM_NO_REASON' value='0'/>
      <enumerator name='GSY_SIM_LOST' value='1'/>
      <enumerator name='GSY_SIM_TORN' value='2'/>
      <enumerator name='GSY_SIM_SEVERED' value='3'/>
      <enumerator name='GSY_SIM_PARTITIONED' value='4'/>
      <enumerator name='GSY_SIM_BROKEN' value='5'/>
      <enumerator name='GSY_SIM_DOWN' value='6'/>
      <enumerator name='GSY_SIM_NO_ROLE' value='7'/>
      <enumerator name='GSY_SIM_NO_CHANGE' value='8'/>
    </enum-decl>
    <enum-decl name='gsy_sim_ways' id='53617ec6'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='GSY_SIM_BOTH_WAYS' value='0'/>
      <enumerator name='GSY_SIM_ONE_WAY' value='1'/>
    </enum-decl>
    <enum-decl name='gsy_state_kind' id='9b329372'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='GSY_STATE_REGULAR' value='0'/>
      <enumerator name='GSY_STATE_INITIAL' value='1'/>
      <enumerator name='GSY_STATE_FINAL' value='2'/>
      <enumerator name='GSY_STATE_DECISION' value='3'/>
      <enumerator name='GSY_STATE_CHOICE' value='4'/>
    </enum-decl>
    <enum-decl name='gsy_stream_end' id='3e5697b4'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='GSY_CUT_SHORT' value='0'/>
      <enumerator name='GSY_EXHAUSTED' value='1'/>
    </enum-decl>
    <type-decl name='float' size-in-bits='32' id='a6c45d85'/>
    <type-decl name='int' size-in-bits='32' id='95e97e5e'/>
    <type-decl name='long double' size-in-bits='128' id='a0eb0f09'/>
    <type-decl name='long int' size-in-bits='64' id='95e97e5f'/>
    <type-decl name='signed char' size-in-bits='8' id='28577a57'/>
    <class-decl name='_IO_FILE' size-in-bits='1728' is-struct='yes' visibility='default' id='ec1ed955'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='_flags' type-id='95e97e5e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='_IO_read_ptr' type-id='26a90f95' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='_IO_read_end' type-id='26a90f95' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='_IO_read_base' type-id='26a90f95' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='_IO_write_base' type-id='26a90f95' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='_IO_write_ptr' type-id='26a90f95' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='_IO_write_end' type-id='26a90f95' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='_IO_buf_base' type-id='26a90f95' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='_IO_buf_end' type-id='26a90f95' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='576'>
        <var-decl name='_IO_save_base' type-id='26a90f95' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='640'>
        <var-decl name='_IO_backup_base' type-id='26a90f95' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='704'>
        <var-decl name='_IO_save_end' type-id='26a90f95' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='768'>
        <var-decl name='_markers' type-id='e4c6fa61' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='832'>
        <var-decl name='_chain' type-id='dca988a5' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='896'>
        <var-decl name='_fileno' type-id='95e97e5e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='928'>
        <var-decl name='_flags2' type-id='95e97e5e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='960'>
        <var-decl name='_old_offset' type-id='79989e9c' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1024'>
        <var-decl name='_cur_column' type-id='f0981eec' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1040'>
        <var-decl name='_vtable_offset' type-id='28577a57' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1048'>
        <var-decl name='_shortbuf' type-id='89feb1ec' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1088'>
        <var-decl name='_lock' type-id='cecf4ea7' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1152'>
        <var-decl name='_offset' type-id='724e4de6' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1216'>
        <var-decl name='_codecvt' type-id='570f8c59' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1280'>
        <var-decl name='_wide_data' type-id='c65a1f29' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1344'>
        <var-decl name='_freeres_list' type-id='dca988a5' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1408'>
        <var-decl name='_freeres_buf' type-id='eaa32e2f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1472'>
        <var-decl name='__pad5' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1536'>
        <var-decl name='_mode' type-id='95e97e5e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1568'>
        <var-decl name='_unused2' type-id='664ac0b7' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='gsy_allocations_' size-in-bits='128' is-struct='yes' visibility='default' id='d98e35db'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='outer' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='entered' type-id='c894953d' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='gsy_answer_options' size-in-bits='320' is-struct='yes' visibility='default' id='b69dbd5c'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='key' type-id='5d1dd8bc' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='data' type-id='eaa32e2f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='within' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='unit' type-id='414446f1' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='gsy_call' size-in-bits='256' is-struct='yes' visibility='default' id='0300863f'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='command' type-id='393deb97' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='args' type-id='eaa32e2f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='result' type-id='eaa32e2f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='made' type-id='05376af7' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='gsy_clingo_hooks' size-in-bits='320' is-struct='yes' visibility='default' id='e0603b26'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='on_lower_bound' type-id='d80179bf' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='on_statistics' type-id='632c3690' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='on_core' type-id='993687fe' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='on_result' type-id='242fa526' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='gsy_clingo_options' size-in-bits='512' is-struct='yes' visibility='default' id='75e1f0f8'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='program' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='files' type-id='13956559' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='arguments' type-id='13956559' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='assumptions' type-id='13956559' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='optimal_only' type-id='c894953d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='ground' type-id='fd5c59e7' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='data' type-id='eaa32e2f' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='gsy_command' size-in-bits='832' is-struct='yes' visibility='default' id='daf96acc'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='data' type-id='eaa32e2f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='args_size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='result_size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='result_type' type-id='ad1f6fe8' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='guard' type-id='e1683dfa' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='generate' type-id='73fc2195' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='require' type-id='212c595d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='update' type-id='e536cdb3' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='576'>
        <var-decl name='run' type-id='73fc2195' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='640'>
        <var-decl name='ensure' type-id='73fc2195' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='704'>
        <var-decl name='alike' type-id='25230167' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='768'>
        <var-decl name='shrink' type-id='ae397842' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='gsy_history_spec' size-in-bits='1088' is-struct='yes' visibility='default' id='f812f30d'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='data' type-id='eaa32e2f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='state_size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='init' type-id='242fa527' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='step' type-id='f7ac3af8' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='key' type-id='5d1dd8bc' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='read_only' type-id='9eff436a' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='likeness' type-id='5d1dd8bc' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='copy' type-id='58c2ecf2' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='576'>
        <var-decl name='release' type-id='debb4ee8' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='640'>
        <var-decl name='equal' type-id='9d310334' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='704'>
        <var-decl name='hash' type-id='5d1dd8bc' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='768'>
        <var-decl name='owned_bytes' type-id='5d1dd8bc' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='832'>
        <var-decl name='describe_operation' type-id='ce317352' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='896'>
        <var-decl name='describe_state' type-id='a027b1e2' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='960'>
        <var-decl name='timeout_ms' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1024'>
        <var-decl name='memory_bytes' type-id='b59d7dce' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='gsy_junction_options' size-in-bits='128' is-struct='yes' visibility='default' id='13ff682a'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='no_short_circuit' type-id='c894953d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='72'>
        <var-decl name='feed_certain' type-id='c894953d' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='gsy_model_parts' size-in-bits='512' is-struct='yes' visibility='default' id='4b8e2409'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='data' type-id='eaa32e2f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='model_size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='system_size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='initial' type-id='1c36d7b2' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='setup' type-id='418f59fb' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='teardown' type-id='418f59fb' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='describe' type-id='a027b1e2' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='gsy_monitor_options' size-in-bits='320' is-struct='yes' visibility='default' id='f7f67c3e'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='describe' type-id='a027b1e2' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='data' type-id='eaa32e2f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='start_time' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='strict' type-id='c894953d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='264'>
        <var-decl name='sometimes' type-id='c894953d' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='gsy_options' size-in-bits='960' is-struct='yes' visibility='default' id='57802acb'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='cases' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='max_steps' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='timeout_ms' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='weight' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='order' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='isolate' type-id='c894953d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='392'>
        <var-decl name='scheduled' type-id='c894953d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='400'>
        <var-decl name='nested' type-id='c894953d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='408'>
        <var-decl name='lasting_faults' type-id='c894953d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='416'>
        <var-decl name='sweep_faults' type-id='c894953d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='threads' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='thread_steps' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='576'>
        <var-decl name='repeats' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='640'>
        <var-decl name='refs' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='704'>
        <var-decl name='real_threads' type-id='c894953d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='712'>
        <var-decl name='exhaustive' type-id='c894953d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='768'>
        <var-decl name='preemptions' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='832'>
        <var-decl name='stall_ms' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='896'>
        <var-decl name='skip_slow' type-id='c894953d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='904'>
        <var-decl name='skip_flaky' type-id='c894953d' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='gsy_outcome' size-in-bits='16' is-struct='yes' visibility='default' id='3509c095'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='value' type-id='c894953d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='8'>
        <var-decl name='certain' type-id='c894953d' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='gsy_quantifier' size-in-bits='448' is-struct='yes' visibility='default' id='9c687167'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='name' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='state_size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='data' type-id='eaa32e2f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='start' type-id='debb4ee8' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='consume' type-id='9032d60c' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='outcome' type-id='362d4492' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='gsy_scenario_config' size-in-bits='896' is-struct='yes' visibility='default' id='4126d820'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='nodes' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='seed' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='horizon_ms' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='latency_min_ms' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='latency_max_ms' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='loss_ppm' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='duplicate_ppm' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='reorder_ppm' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='576'>
        <var-decl name='reorder_max_ms' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='640'>
        <var-decl name='sync_min_ms' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='704'>
        <var-decl name='sync_max_ms' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='768'>
        <var-decl name='sector_size' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='832'>
        <var-decl name='ordered' type-id='c894953d' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='gsy_scope_' size-in-bits='128' is-struct='yes' visibility='default' id='32c317b6'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='t' type-id='c6203973' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='depth' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='96'>
        <var-decl name='left' type-id='8f92235e' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='gsy_sim_event' size-in-bits='448' is-struct='yes' visibility='default' id='24c54fa1'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='at_ms' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='kind' type-id='14ec8c08' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='96'>
        <var-decl name='reason' type-id='b7d2bd62' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='node' type-id='95e97e5e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='160'>
        <var-decl name='peer' type-id='95e97e5e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='value' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='name' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='bytes' type-id='eaa32e2f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='gsy_sim_request' size-in-bits='256' is-struct='yes' visibility='default' id='32e04f4c'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='command' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='answer' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='command_size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='answer_size' type-id='b59d7dce' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='gsy_sim_system' size-in-bits='2560' is-struct='yes' visibility='default' id='e20a2f5a'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='data' type-id='eaa32e2f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='state_size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='start' type-id='6af167f5' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='recover' type-id='6af167f5' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='message' type-id='b44cdb2c' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='timer' type-id='40e4b977' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='synced' type-id='40e4b977' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='command' type-id='1cead81c' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='576'>
        <var-decl name='disconnected' type-id='e2cfd45c' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='640'>
        <var-decl name='stop' type-id='6af167f5' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='704'>
        <var-decl name='min_nodes' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='768'>
        <var-decl name='max_nodes' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='832'>
        <var-decl name='horizon_ms' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='896'>
        <var-decl name='latency_max_ms' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='960'>
        <var-decl name='sync_max_ms' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1024'>
        <var-decl name='skew_max_ms' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1088'>
        <var-decl name='max_crashed' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1152'>
        <var-decl name='sector_size' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1216'>
        <var-decl name='ordered' type-id='c894953d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1280'>
        <var-decl name='without' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1344'>
        <var-decl name='draw_command' type-id='c8c54356' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1408'>
        <var-decl name='roles' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1472'>
        <var-decl name='find_role' type-id='8720970b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1536'>
        <var-decl name='world_size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1600'>
        <var-decl name='setup' type-id='fd8b6247' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1664'>
        <var-decl name='invariant' type-id='fd8b6247' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1728'>
        <var-decl name='finish' type-id='fd8b6247' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1792'>
        <var-decl name='observe' type-id='3ef25a42' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1856'>
        <var-decl name='monitor' type-id='fec5d431' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1920'>
        <var-decl name='strict' type-id='c894953d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1984'>
        <var-decl name='history' type-id='5c57a31a' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='2048'>
        <var-decl name='operation' type-id='ff2555de' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='2112'>
        <var-decl name='settle_ms' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='2176'>
        <var-decl name='settled' type-id='e6c0072f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='2240'>
        <var-decl name='probe' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='2304'>
        <var-decl name='probe_size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='2368'>
        <var-decl name='storm_events' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='2432'>
        <var-decl name='keep_trace' type-id='c894953d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='2440'>
        <var-decl name='run_twice' type-id='c894953d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='2496'>
        <var-decl name='describe_message' type-id='eca74934' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='gsy_spec_callbacks' size-in-bits='576' is-struct='yes' visibility='default' id='4811226f'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='name' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='state_size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='data' type-id='eaa32e2f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='start' type-id='debb4ee8' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='on_item' type-id='9d310334' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='on_finish' type-id='1a9873fb' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='outcome' type-id='362d4492' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='stop' type-id='debb4ee8' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='gsy_state_options' size-in-bits='128' is-struct='yes' visibility='default' id='eac3a69d'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='kind' type-id='ad4bdc7e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='96'>
        <var-decl name='ignored' type-id='c894953d' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='FILE' type-id='ec1ed955' id='aa12d1ba'/>
    <typedef-decl name='_IO_lock_t' type-id='48b5725f' id='bb4788fa'/>
    <typedef-decl name='__int64_t' type-id='95e97e5f' id='0c9942d2'/>
    <typedef-decl name='__off64_t' type-id='95e97e5f' id='724e4de6'/>
    <typedef-decl name='__off_t' type-id='95e97e5f' id='79989e9c'/>
    <typedef-decl name='__uint32_t' type-id='f0981eed' id='62f1140c'/>
    <typedef-decl name='__uint64_t' type-id='f0981eeb' id='8910171f'/>
    <typedef-decl name='__uint8_t' type-id='002ac4a6' id='c51d6389'/>
    <typedef-decl name='clingo_control_t' type-id='a83d1259' id='de9b8c2f'/>
    <typedef-decl name='clingo_solve_result_bitset_t' type-id='f0981eed' id='36a85541'/>
    <typedef-decl name='clingo_statistics_t' type-id='b8d8c8fe' id='0769d183'/>
    <typedef-decl name='gsy_action' type-id='35dd7d00' id='f3bfb8bc'/>
    <typedef-decl name='gsy_allocations_' type-id='d98e35db' id='aaae5f86'/>
    <typedef-decl name='gsy_answer_options' type-id='b69dbd5c' id='e290168d'/>
    <typedef-decl name='gsy_assertion' type-id='71d25f01' id='b3be377a'/>
    <typedef-decl name='gsy_body' type-id='3ad4dd8e' id='a08f9bea'/>
    <typedef-decl name='gsy_call' type-id='0300863f' id='946eee5a'/>
    <typedef-decl name='gsy_case' type-id='f9ef2ef3' id='9d9cc7ba'/>
    <typedef-decl name='gsy_clingo_hooks' type-id='e0603b26' id='0ec10edb'/>
    <typedef-decl name='gsy_clingo_options' type-id='75e1f0f8' id='5a17d9a5'/>
    <typedef-decl name='gsy_command' type-id='daf96acc' id='4e7f6c37'/>
    <typedef-decl name='gsy_conclusion' type-id='ef7572dd' id='f3bdd279'/>
    <typedef-decl name='gsy_deadline_unit' type-id='c17374bd' id='414446f1'/>
    <typedef-decl name='gsy_fsm' type-id='6405b37f' id='358dfe5c'/>
    <typedef-decl name='gsy_guard' type-id='4dd3c170' id='58352b2f'/>
    <typedef-decl name='gsy_history' type-id='46f8cf71' id='4722a79e'/>
    <typedef-decl name='gsy_history_spec' type-id='f812f30d' id='bb463144'/>
    <typedef-decl name='gsy_history_verdict' type-id='c049e488' id='6413d7f4'/>
    <typedef-decl name='gsy_junction_options' type-id='13ff682a' id='b4fb4717'/>
    <typedef-decl name='gsy_machine' type-id='86d2cedc' id='3218624f'/>
    <typedef-decl name='gsy_model' type-id='98bb0ccc' id='4f7dbb23'/>
    <typedef-decl name='gsy_model_action' type-id='cd814dfa' id='42343f56'/>
    <typedef-decl name='gsy_model_parts' type-id='4b8e2409' id='7ebf4086'/>
    <typedef-decl name='gsy_monitor' type-id='d383133f' id='d8845b18'/>
    <typedef-decl name='gsy_monitor_options' type-id='f7f67c3e' id='10d40da5'/>
    <typedef-decl name='gsy_options' type-id='57802acb' id='3156ccb8'/>
    <typedef-decl name='gsy_outcome' type-id='3509c095' id='113ebd52'/>
    <typedef-decl name='gsy_pool' type-id='f8880065' id='fc605cbc'/>
    <typedef-decl name='gsy_proposal' type-id='f54d38a1' id='de5cb6a4'/>
    <typedef-decl name='gsy_quantifier' type-id='9c687167' id='159aa24a'/>
    <typedef-decl name='gsy_ref' type-id='8f92235e' id='05376af7'/>
    <typedef-decl name='gsy_result_type' type-id='61d8361c' id='ad1f6fe8'/>
    <typedef-decl name='gsy_scenario' type-id='bfc3be3d' id='c481a29c'/>
    <typedef-decl name='gsy_scenario_config' type-id='4126d820' id='6f6d682b'/>
    <typedef-decl name='gsy_scope_' type-id='32c317b6' id='8fd3b0f7'/>
    <typedef-decl name='gsy_sim' type-id='7db8f29e' id='6b0f511d'/>
    <typedef-decl name='gsy_sim_event' type-id='24c54fa1' id='de45f032'/>
    <typedef-decl name='gsy_sim_kind' type-id='88fa008c' id='14ec8c08'/>
    <typedef-decl name='gsy_sim_reason' type-id='0b89d2be' id='b7d2bd62'/>
    <typedef-decl name='gsy_sim_request' type-id='32e04f4c' id='c1f9bc4b'/>
    <typedef-decl name='gsy_sim_system' type-id='e20a2f5a' id='142f03e7'/>
    <typedef-decl name='gsy_sim_ways' type-id='53617ec6' id='c7ff853a'/>
    <typedef-decl name='gsy_spec' type-id='1bf12158' id='e53fff91'/>
    <typedef-decl name='gsy_spec_callbacks' type-id='4811226f' id='097208da'/>
    <typedef-decl name='gsy_state' type-id='47256d00' id='053f2eeb'/>
    <typedef-decl name='gsy_state_kind' type-id='9b329372' id='ad4bdc7e'/>
    <typedef-decl name='gsy_state_options' type-id='eac3a69d' id='4e5679a2'/>
    <typedef-decl name='gsy_stream_end' type-id='3e5697b4' id='e50de3e8'/>
    <typedef-decl name='gsy_test' type-id='8a1a68bb' id='8d06a85e'/>
    <typedef-decl name='gsy_thrower_' type-id='ee076206' id='b60a055a'/>
    <typedef-decl name='int64_t' type-id='0c9942d2' id='9da381c4'/>
    <typedef-decl name='size_t' type-id='f0981eeb' id='b59d7dce'/>
    <typedef-decl name='uint32_t' type-id='62f1140c' id='8f92235e'/>
    <typedef-decl name='uint64_t' type-id='8910171f' id='9c313c2d'/>
    <typedef-decl name='uint8_t' type-id='c51d6389' id='b96825af'/>
    <type-decl name='unnamed-enum-underlying-type-32' is-anonymous='yes' size-in-bits='32' alignment-in-bits='32' id='9cac1fee'/>
    <type-decl name='unsigned char' size-in-bits='8' id='002ac4a6'/>
    <type-decl name='unsigned int' size-in-bits='32' id='f0981eed'/>
    <type-decl name='unsigned long int' size-in-bits='64' id='f0981eeb'/>
    <type-decl name='unsigned short int' size-in-bits='16' id='f0981eec'/>
    <pointer-type-def type-id='aa12d1ba' size-in-bits='64' id='822cd80b'/>
    <pointer-type-def type-id='ec1ed955' size-in-bits='64' id='dca988a5'/>
    <pointer-type-def type-id='a4036571' size-in-bits='64' id='570f8c59'/>
    <pointer-type-def type-id='bb4788fa' size-in-bits='64' id='cecf4ea7'/>
    <pointer-type-def type-id='010ae0b9' size-in-bits='64' id='e4c6fa61'/>
    <pointer-type-def type-id='79bd3751' size-in-bits='64' id='c65a1f29'/>
    <pointer-type-def type-id='0604132b' size-in-bits='64' id='fd5c59e7'/>
    <pointer-type-def type-id='e0e37a39' size-in-bits='64' id='af3b614d'/>
    <pointer-type-def type-id='3ddfaa13' size-in-bits='64' id='25230167'/>
    <pointer-type-def type-id='3f29cdcf' size-in-bits='64' id='8c5c6e4b'/>
    <pointer-type-def type-id='21147e36' size-in-bits='64' id='772a9698'/>
    <pointer-type-def type-id='35ff09f6' size-in-bits='64' id='a72f1590'/>
    <pointer-type-def type-id='9b7be94a' size-in-bits='64' id='7dd52184'/>
    <pointer-type-def type-id='d444ddff' size-in-bits='64' id='f856ab6b'/>
    <pointer-type-def type-id='a7bbe3aa' size-in-bits='64' id='00e2c24c'/>
    <pointer-type-def type-id='dd5d6558' size-in-bits='64' id='0db311ba'/>
    <pointer-type-def type-id='24017eb0' size-in-bits='64' id='38948ea2'/>
    <pointer-type-def type-id='6247170c' size-in-bits='64' id='8f1043f6'/>
    <pointer-type-def type-id='38e56f8b' size-in-bits='64' id='ac44d047'/>
    <pointer-type-def type-id='d2a329eb' size-in-bits='64' id='e6c0072f'/>
    <pointer-type-def type-id='4dfa6d60' size-in-bits='64' id='9eff436a'/>
    <pointer-type-def type-id='5e4d2e71' size-in-bits='64' id='212c595d'/>
    <pointer-type-def type-id='4dd3c170' size-in-bits='64' id='e1683dfa'/>
    <pointer-type-def type-id='2404ba46' size-in-bits='64' id='f7ac3af8'/>
    <pointer-type-def type-id='5537b2aa' size-in-bits='64' id='9d310334'/>
    <pointer-type-def type-id='a84c031d' size-in-bits='64' id='26a90f95'/>
    <pointer-type-def type-id='eb8c9388' size-in-bits='64' id='a2f7e2ca'/>
    <pointer-type-def type-id='5ead470f' size-in-bits='64' id='42c94abb'/>
    <pointer-type-def type-id='26a90f95' size-in-bits='64' id='9b23c9ad'/>
    <pointer-type-def type-id='de9b8c2f' size-in-bits='64' id='1b966ac0'/>
    <qualified-type-def type-id='a84c031d' const='yes' id='9b45d938'/>
    <pointer-type-def type-id='9b45d938' size-in-bits='64' id='80f4b756'/>
    <pointer-type-def type-id='64501c48' size-in-bits='64' id='6856999a'/>
    <pointer-type-def type-id='b5a791e6' size-in-bits='64' id='7fb5fa88'/>
    <pointer-type-def type-id='8cb24eec' size-in-bits='64' id='129d873e'/>
    <pointer-type-def type-id='1c0e89a6' size-in-bits='64' id='07a9b738'/>
    <pointer-type-def type-id='dbc9d45b' size-in-bits='64' id='c6b86427'/>
    <pointer-type-def type-id='7ff26835' size-in-bits='64' id='922a9a59'/>
    <pointer-type-def type-id='a700f073' size-in-bits='64' id='ddea7997'/>
    <pointer-type-def type-id='8ade35cf' size-in-bits='64' id='fe6489e3'/>
    <qualified-type-def type-id='80f4b756' const='yes' id='b99c00c9'/>
    <pointer-type-def type-id='b99c00c9' size-in-bits='64' id='13956559'/>
    <qualified-type-def type-id='0769d183' const='yes' id='0797a353'/>
    <pointer-type-def type-id='0797a353' size-in-bits='64' id='6cb6577b'/>
    <qualified-type-def type-id='aaae5f86' const='yes' id='4d1a5c56'/>
    <pointer-type-def type-id='4d1a5c56' size-in-bits='64' id='dc7f9734'/>
    <qualified-type-def type-id='e290168d' const='yes' id='39da809d'/>
    <pointer-type-def type-id='39da809d' size-in-bits='64' id='c9f8a015'/>
    <qualified-type-def type-id='946eee5a' const='yes' id='b2a901ca'/>
    <pointer-type-def type-id='b2a901ca' size-in-bits='64' id='200df3a0'/>
    <qualified-type-def type-id='9d9cc7ba' const='yes' id='bb88bc4a'/>
    <pointer-type-def type-id='bb88bc4a' size-in-bits='64' id='98408b20'/>
    <qualified-type-def type-id='0ec10edb' const='yes' id='4096edcb'/>
    <pointer-type-def type-id='4096edcb' size-in-bits='64' id='8e987933'/>
    <qualified-type-def type-id='5a17d9a5' const='yes' id='f9d6f055'/>
    <pointer-type-def type-id='f9d6f055' size-in-bits='64' id='cc5c97ed'/>
    <qualified-type-def type-id='4e7f6c37' const='yes' id='ee15c047'/>
    <pointer-type-def type-id='ee15c047' size-in-bits='64' id='393deb97'/>
    <qualified-type-def type-id='358dfe5c' const='yes' id='b55896cc'/>
    <pointer-type-def type-id='b55896cc' size-in-bits='64' id='60758c12'/>
    <qualified-type-def type-id='4722a79e' const='yes' id='b33c12ee'/>
    <pointer-type-def type-id='b33c12ee' size-in-bits='64' id='eb918a8c'/>
    <qualified-type-def type-id='f812f30d' const='yes' id='f63aa894'/>
    <qualified-type-def type-id='bb463144' const='yes' id='f63aa895'/>
    <pointer-type-def type-id='f63aa894' size-in-bits='64' id='5c57a31a'/>
    <pointer-type-def type-id='f63aa895' size-in-bits='64' id='5c57a31b'/>
    <pointer-type-def type-id='3252f670' size-in-bits='64' id='cb84f2a2'/>
    <qualified-type-def type-id='b4fb4717' const='yes' id='ccce0dc7'/>
    <pointer-type-def type-id='ccce0dc7' size-in-bits='64' id='555fec17'/>
    <qualified-type-def type-id='7ebf4086' const='yes' id='75abcbf6'/>
    <pointer-type-def type-id='75abcbf6' size-in-bits='64' id='1971eb54'/>
    <qualified-type-def type-id='d8845b18' const='yes' id='a0ffc728'/>
    <pointer-type-def type-id='a0ffc728' size-in-bits='64' id='74a64826'/>
    <qualified-type-def type-id='10d40da5' const='yes' id='501b5575'/>
    <pointer-type-def type-id='501b5575' size-in-bits='64' id='7a07648d'/>
    <qualified-type-def type-id='3156ccb8' const='yes' id='59706228'/>
    <pointer-type-def type-id='59706228' size-in-bits='64' id='cdea4926'/>
    <qualified-type-def type-id='fc605cbc' const='yes' id='61fdbc4c'/>
    <pointer-type-def type-id='61fdbc4c' size-in-bits='64' id='a86f9492'/>
    <qualified-type-def type-id='de5cb6a4' const='yes' id='911df954'/>
    <pointer-type-def type-id='911df954' size-in-bits='64' id='f02fc15a'/>
    <qualified-type-def type-id='159aa24a' const='yes' id='932a2afa'/>
    <pointer-type-def type-id='932a2afa' size-in-bits='64' id='7b616570'/>
    <qualified-type-def type-id='05376af7' const='yes' id='62c78267'/>
    <pointer-type-def type-id='62c78267' size-in-bits='64' id='cd121f37'/>
    <qualified-type-def type-id='c481a29c' const='yes' id='ce5d500c'/>
    <pointer-type-def type-id='ce5d500c' size-in-bits='64' id='02e52bd2'/>
    <qualified-type-def type-id='6f6d682b' const='yes' id='0319fcdb'/>
    <pointer-type-def type-id='0319fcdb' size-in-bits='64' id='d2e92f63'/>
    <pointer-type-def type-id='57511e97' size-in-bits='64' id='a48739e3'/>
    <qualified-type-def type-id='8fd3b0f7' const='yes' id='19456c47'/>
    <pointer-type-def type-id='19456c47' size-in-bits='64' id='3549af97'/>
    <qualified-type-def type-id='6b0f511d' const='yes' id='c80004cd'/>
    <pointer-type-def type-id='c80004cd' size-in-bits='64' id='bf07b7a5'/>
    <qualified-type-def type-id='de45f032' const='yes' id='084f6742'/>
    <pointer-type-def type-id='084f6742' size-in-bits='64' id='7cffc8b8'/>
    <pointer-type-def type-id='e069baa2' size-in-bits='64' id='ede2eee4'/>
    <pointer-type-def type-id='98ad0a75' size-in-bits='64' id='0e8fa601'/>
    <qualified-type-def type-id='c1f9bc4b' const='yes' id='6347f0bb'/>
    <pointer-type-def type-id='6347f0bb' size-in-bits='64' id='db3fb443'/>
    <qualified-type-def type-id='142f03e7' const='yes' id='3938b417'/>
    <pointer-type-def type-id='3938b417' size-in-bits='64' id='5143bc07'/>
    <qualified-type-def type-id='1bf12158' const='yes' id='41007d81'/>
    <qualified-type-def type-id='e53fff91' const='yes' id='41007d82'/>
    <pointer-type-def type-id='41007d81' size-in-bits='64' id='fec5d431'/>
    <pointer-type-def type-id='41007d82' size-in-bits='64' id='fec5d432'/>
    <qualified-type-def type-id='097208da' const='yes' id='6ec01a4a'/>
    <pointer-type-def type-id='6ec01a4a' size-in-bits='64' id='b8698520'/>
    <qualified-type-def type-id='053f2eeb' const='yes' id='a7708b9b'/>
    <pointer-type-def type-id='a7708b9b' size-in-bits='64' id='472be7a3'/>
    <qualified-type-def type-id='4e5679a2' const='yes' id='d02472d2'/>
    <pointer-type-def type-id='d02472d2' size-in-bits='64' id='a160fc68'/>
    <qualified-type-def type-id='9da381c4' const='yes' id='f07b7694'/>
    <pointer-type-def type-id='f07b7694' size-in-bits='64' id='505bed1a'/>
    <qualified-type-def type-id='b59d7dce' const='yes' id='d0fa5dde'/>
    <pointer-type-def type-id='d0fa5dde' size-in-bits='64' id='ee21e71c'/>
    <pointer-type-def type-id='e7fcb43f' size-in-bits='64' id='72dc118b'/>
    <qualified-type-def type-id='8f92235e' const='yes' id='b9930aae'/>
    <pointer-type-def type-id='b9930aae' size-in-bits='64' id='a6798dcc'/>
    <qualified-type-def type-id='b96825af' const='yes' id='2b61797f'/>
    <pointer-type-def type-id='2b61797f' size-in-bits='64' id='9f7200cf'/>
    <pointer-type-def type-id='b450b3ec' size-in-bits='64' id='dbb9337e'/>
    <pointer-type-def type-id='7d0081f4' size-in-bits='64' id='e8881166'/>
    <pointer-type-def type-id='a0eb0f08' size-in-bits='64' id='7408d286'/>
    <pointer-type-def type-id='4ae885c7' size-in-bits='64' id='4e794d03'/>
    <pointer-type-def type-id='04e2ff27' size-in-bits='64' id='69389fd3'/>
    <pointer-type-def type-id='f3bfb8bc' size-in-bits='64' id='25175515'/>
    <pointer-type-def type-id='b3be377a' size-in-bits='64' id='608eb489'/>
    <pointer-type-def type-id='f7e66d0c' size-in-bits='64' id='ded5a6ce'/>
    <pointer-type-def type-id='228e1965' size-in-bits='64' id='9f2ca9d9'/>
    <pointer-type-def type-id='231c975a' size-in-bits='64' id='8477b3fc'/>
    <pointer-type-def type-id='9ea97df3' size-in-bits='64' id='7fee5e97'/>
    <pointer-type-def type-id='d49717ad' size-in-bits='64' id='58d71249'/>
    <pointer-type-def type-id='93d323e8' size-in-bits='64' id='a21f7922'/>
    <pointer-type-def type-id='16d34b80' size-in-bits='64' id='c58ee822'/>
    <qualified-type-def type-id='608eb489' const='yes' id='8956c5a6'/>
    <pointer-type-def type-id='8956c5a6' size-in-bits='64' id='bf98fb64'/>
    <pointer-type-def type-id='a08f9bea' size-in-bits='64' id='ac845b6f'/>
    <pointer-type-def type-id='9d9cc7ba' size-in-bits='64' id='c6203973'/>
    <pointer-type-def type-id='da661196' size-in-bits='64' id='7c4c9020'/>
    <pointer-type-def type-id='358dfe5c' size-in-bits='64' id='78969547'/>
    <pointer-type-def type-id='fbf1fde0' size-in-bits='64' id='827bcd82'/>
    <pointer-type-def type-id='58352b2f' size-in-bits='64' id='1e6daf2a'/>
    <pointer-type-def type-id='4722a79e' size-in-bits='64' id='92ba2aa9'/>
    <pointer-type-def type-id='13eb07bc' size-in-bits='64' id='adeec8ee'/>
    <pointer-type-def type-id='3218624f' size-in-bits='64' id='537f210a'/>
    <pointer-type-def type-id='56f30f11' size-in-bits='64' id='db3a18ad'/>
    <pointer-type-def type-id='4f7dbb23' size-in-bits='64' id='07af3e4a'/>
    <pointer-type-def type-id='cdd74464' size-in-bits='64' id='a0479276'/>
    <pointer-type-def type-id='42343f56' size-in-bits='64' id='418f59fb'/>
    <pointer-type-def type-id='d8845b18' size-in-bits='64' id='3f657ce7'/>
    <pointer-type-def type-id='93a5bc36' size-in-bits='64' id='2f2bd390'/>
    <pointer-type-def type-id='6eb85ba2' size-in-bits='64' id='94c59b7c'/>
    <pointer-type-def type-id='fc605cbc' size-in-bits='64' id='40e6ec25'/>
    <pointer-type-def type-id='c9c00baf' size-in-bits='64' id='51ce4d63'/>
    <pointer-type-def type-id='de5cb6a4' size-in-bits='64' id='e374dd19'/>
    <pointer-type-def type-id='c481a29c' size-in-bits='64' id='f56266dd'/>
    <pointer-type-def type-id='7a57db31' size-in-bits='64' id='12e9166d'/>
    <pointer-type-def type-id='5431bfbd' size-in-bits='64' id='b2b90699'/>
    <pointer-type-def type-id='66a8618a' size-in-bits='64' id='20c254f4'/>
    <pointer-type-def type-id='8fd3b0f7' size-in-bits='64' id='868a07cc'/>
    <pointer-type-def type-id='6b0f511d' size-in-bits='64' id='7cba44a4'/>
    <pointer-type-def type-id='509699f0' size-in-bits='64' id='8c75050a'/>
    <pointer-type-def type-id='f6eeb718' size-in-bits='64' id='bcb8b5da'/>
    <pointer-type-def type-id='e53fff91' size-in-bits='64' id='6ee3d42e'/>
    <pointer-type-def type-id='afbe5b5d' size-in-bits='64' id='7b717df9'/>
    <pointer-type-def type-id='c7c4ac17' size-in-bits='64' id='7616756b'/>
    <pointer-type-def type-id='04fc74c4' size-in-bits='64' id='73aaf506'/>
    <pointer-type-def type-id='e6c57888' size-in-bits='64' id='7acdfc12'/>
    <pointer-type-def type-id='c913b5ee' size-in-bits='64' id='5a996228'/>
    <pointer-type-def type-id='4f0d1c31' size-in-bits='64' id='9b57d84d'/>
    <pointer-type-def type-id='9b35e7a3' size-in-bits='64' id='84aa32d7'/>
    <pointer-type-def type-id='5662202a' size-in-bits='64' id='72f6ae44'/>
    <pointer-type-def type-id='3991aaff' size-in-bits='64' id='7dc1ec9b'/>
    <pointer-type-def type-id='470e685e' size-in-bits='64' id='58f05de8'/>
    <pointer-type-def type-id='83d45b87' size-in-bits='64' id='0d32afdb'/>
    <pointer-type-def type-id='d2ab06ac' size-in-bits='64' id='4662fb56'/>
    <pointer-type-def type-id='c41dbe8f' size-in-bits='64' id='470c3a83'/>
    <pointer-type-def type-id='d59a3010' size-in-bits='64' id='ee18415a'/>
    <qualified-type-def type-id='6ee3d42e' const='yes' id='ac3a20a1'/>
    <pointer-type-def type-id='ac3a20a1' size-in-bits='64' id='aa813ad1'/>
    <pointer-type-def type-id='053f2eeb' size-in-bits='64' id='bdb53986'/>
    <pointer-type-def type-id='6702773c' size-in-bits='64' id='46896bbe'/>
    <pointer-type-def type-id='460bfb9c' size-in-bits='64' id='a1f99cbe'/>
    <pointer-type-def type-id='8a2c5c87' size-in-bits='64' id='c1e1f643'/>
    <pointer-type-def type-id='8d06a85e' size-in-bits='64' id='788fe19b'/>
    <pointer-type-def type-id='156e5176' size-in-bits='64' id='f17d3d00'/>
    <pointer-type-def type-id='3e8af794' size-in-bits='64' id='fc93fd7e'/>
    <pointer-type-def type-id='50e1353a' size-in-bits='64' id='35397294'/>
    <pointer-type-def type-id='6f2ed500' size-in-bits='64' id='d9c9e99a'/>
    <pointer-type-def type-id='3c6e398f' size-in-bits='64' id='b46182b3'/>
    <pointer-type-def type-id='3bd4708b' size-in-bits='64' id='ac87c577'/>
    <pointer-type-def type-id='b60a055a' size-in-bits='64' id='daab4f67'/>
    <pointer-type-def type-id='fe306d06' size-in-bits='64' id='94d21d98'/>
    <pointer-type-def type-id='ca4c4ce5' size-in-bits='64' id='83ffe381'/>
    <pointer-type-def type-id='aaad35e1' size-in-bits='64' id='74dece8d'/>
    <pointer-type-def type-id='d79cc144' size-in-bits='64' id='416a7fe6'/>
    <pointer-type-def type-id='4a129bc7' size-in-bits='64' id='8720970b'/>
    <pointer-type-def type-id='ab95d3de' size-in-bits='64' id='7313e5e8'/>
    <pointer-type-def type-id='5894464a' size-in-bits='64' id='00e64764'/>
    <pointer-type-def type-id='b59d7dce' size-in-bits='64' id='78c01427'/>
    <pointer-type-def type-id='455f8ea8' size-in-bits='64' id='bedd6b42'/>
    <pointer-type-def type-id='a822568a' size-in-bits='64' id='0182182c'/>
    <pointer-type-def type-id='d29d64a1' size-in-bits='64' id='7ef2c365'/>
    <pointer-type-def type-id='dc29b400' size-in-bits='64' id='271376ea'/>
    <pointer-type-def type-id='e4bc2659' size-in-bits='64' id='933ca495'/>
    <pointer-type-def type-id='a886a740' size-in-bits='64' id='362d4492'/>
    <pointer-type-def type-id='6876b9dd' size-in-bits='64' id='2cb63a41'/>
    <pointer-type-def type-id='9feed0a2' size-in-bits='64' id='c81987dc'/>
    <pointer-type-def type-id='054f41ca' size-in-bits='64' id='b0269514'/>
    <pointer-type-def type-id='15009113' size-in-bits='64' id='7d67f6bf'/>
    <pointer-type-def type-id='ca4c4ce6' size-in-bits='64' id='83ffe382'/>
    <pointer-type-def type-id='f5ed98c6' size-in-bits='64' id='4adbcb48'/>
    <pointer-type-def type-id='69d25390' size-in-bits='64' id='1d446b1a'/>
    <pointer-type-def type-id='bde33749' size-in-bits='64' id='7af8be9d'/>
    <pointer-type-def type-id='cb2b9c6b' size-in-bits='64' id='53a64717'/>
    <pointer-type-def type-id='f6514937' size-in-bits='64' id='7459f5cb'/>
    <pointer-type-def type-id='429f3c0e' size-in-bits='64' id='9ed625b8'/>
    <pointer-type-def type-id='530a6630' size-in-bits='64' id='eeea96ca'/>
    <pointer-type-def type-id='fc5b5714' size-in-bits='64' id='c8c54356'/>
    <pointer-type-def type-id='88cf48ea' size-in-bits='64' id='2c3247bc'/>
    <pointer-type-def type-id='63c21b2e' size-in-bits='64' id='5d037b70'/>
    <pointer-type-def type-id='065a1e19' size-in-bits='64' id='fab07bed'/>
    <pointer-type-def type-id='f50135fb' size-in-bits='64' id='ca33c907'/>
    <pointer-type-def type-id='d97da5fc' size-in-bits='64' id='898bddd6'/>
    <pointer-type-def type-id='4e9422c4' size-in-bits='64' id='85e2b68e'/>
    <pointer-type-def type-id='66c132d2' size-in-bits='64' id='e2524494'/>
    <pointer-type-def type-id='0cfe0a60' size-in-bits='64' id='d37483e2'/>
    <pointer-type-def type-id='abb3a00b' size-in-bits='64' id='c76fb91f'/>
    <pointer-type-def type-id='c90b31e5' size-in-bits='64' id='aecb6591'/>
    <pointer-type-def type-id='a31bf741' size-in-bits='64' id='a5d8ea15'/>
    <pointer-type-def type-id='bc750c92' size-in-bits='64' id='5d1dd8bc'/>
    <pointer-type-def type-id='b96825af' size-in-bits='64' id='ae3e8ca6'/>
    <pointer-type-def type-id='e2c5c7c8' size-in-bits='64' id='53e4688a'/>
    <pointer-type-def type-id='ee076206' size-in-bits='64' id='953b12f8'/>
    <pointer-type-def type-id='60455b90' size-in-bits='64' id='ce317352'/>
    <pointer-type-def type-id='e8246852' size-in-bits='64' id='eca74934'/>
    <pointer-type-def type-id='be54bd60' size-in-bits='64' id='a027b1e2'/>
    <pointer-type-def type-id='b77bdc37' size-in-bits='64' id='2363ae2b'/>
    <pointer-type-def type-id='bc61beb8' size-in-bits='64' id='974240f2'/>
    <pointer-type-def type-id='d5476c05' size-in-bits='64' id='2703e4a9'/>
    <pointer-type-def type-id='e8ab7875' size-in-bits='64' id='01095f79'/>
    <pointer-type-def type-id='81823bb3' size-in-bits='64' id='bd7989bf'/>
    <pointer-type-def type-id='e182be2a' size-in-bits='64' id='cfab921c'/>
    <pointer-type-def type-id='825137e0' size-in-bits='64' id='5739279a'/>
    <pointer-type-def type-id='6bee97ac' size-in-bits='64' id='70beecae'/>
    <pointer-type-def type-id='b611ff96' size-in-bits='64' id='87e2af68'/>
    <pointer-type-def type-id='8247b8fc' size-in-bits='64' id='783c7ea6'/>
    <pointer-type-def type-id='a6c89489' size-in-bits='64' id='149ee7e5'/>
    <pointer-type-def type-id='359cbc59' size-in-bits='64' id='f9a46d15'/>
    <pointer-type-def type-id='80366a02' size-in-bits='64' id='109529bc'/>
    <pointer-type-def type-id='566f71d6' size-in-bits='64' id='63060ff8'/>
    <pointer-type-def type-id='e85acc3f' size-in-bits='64' id='3f431d33'/>
    <pointer-type-def type-id='0c32bf3d' size-in-bits='64' id='f93fabf9'/>
    <pointer-type-def type-id='7073869f' size-in-bits='64' id='1e942f63'/>
    <pointer-type-def type-id='672519c1' size-in-bits='64' id='88bdcc75'/>
    <pointer-type-def type-id='d7e47f8d' size-in-bits='64' id='71adcf21'/>
    <pointer-type-def type-id='397cda4b' size-in-bits='64' id='ec0b899f'/>
    <pointer-type-def type-id='35257027' size-in-bits='64' id='893ff53b'/>
    <pointer-type-def type-id='d39a2da9' size-in-bits='64' id='b02e9155'/>
    <pointer-type-def type-id='ced23c3b' size-in-bits='64' id='fd8b6247'/>
    <pointer-type-def type-id='7a4578a8' size-in-bits='64' id='3ef25a42'/>
    <pointer-type-def type-id='ce3e0d76' size-in-bits='64' id='a54c3140'/>
    <pointer-type-def type-id='9363ceac' size-in-bits='64' id='676896e6'/>
    <pointer-type-def type-id='2e875ad5' size-in-bits='64' id='6ba08569'/>
    <pointer-type-def type-id='e6b92ec1' size-in-bits='64' id='73fc2195'/>
    <pointer-type-def type-id='35dd7d00' size-in-bits='64' id='1c36d7b2'/>
    <pointer-type-def type-id='1e48f218' size-in-bits='64' id='4ced675a'/>
    <pointer-type-def type-id='1976f5a1' size-in-bits='64' id='b6336abd'/>
    <pointer-type-def type-id='0f06b28c' size-in-bits='64' id='387b1356'/>
    <pointer-type-def type-id='019b0693' size-in-bits='64' id='7d479067'/>
    <pointer-type-def type-id='8e99c29e' size-in-bits='64' id='d255ea58'/>
    <pointer-type-def type-id='74b1ac32' size-in-bits='64' id='ed6ff01c'/>
    <pointer-type-def type-id='33bac126' size-in-bits='64' id='649942d8'/>
    <pointer-type-def type-id='7e9da258' size-in-bits='64' id='9aaaee62'/>
    <pointer-type-def type-id='45731be0' size-in-bits='64' id='7810fe3a'/>
    <pointer-type-def type-id='cfdd0a9f' size-in-bits='64' id='e8ad7043'/>
    <pointer-type-def type-id='548ebd12' size-in-bits='64' id='7a83c22c'/>
    <pointer-type-def type-id='b72e6225' size-in-bits='64' id='68082be9'/>
    <pointer-type-def type-id='5d4847a7' size-in-bits='64' id='31269253'/>
    <pointer-type-def type-id='75e8e8d5' size-in-bits='64' id='f758a7d1'/>
    <pointer-type-def type-id='7b09ca2c' size-in-bits='64' id='5858d34e'/>
    <pointer-type-def type-id='6b97bfda' size-in-bits='64' id='b64b3c54'/>
    <pointer-type-def type-id='7c253b04' size-in-bits='64' id='065096f6'/>
    <pointer-type-def type-id='214f776c' size-in-bits='64' id='91c8107e'/>
    <pointer-type-def type-id='0b9d62a8' size-in-bits='64' id='ae397842'/>
    <pointer-type-def type-id='48368ee6' size-in-bits='64' id='566dc7a8'/>
    <pointer-type-def type-id='b8402820' size-in-bits='64' id='60719eea'/>
    <pointer-type-def type-id='69d5a285' size-in-bits='64' id='3f4f5ac1'/>
    <pointer-type-def type-id='0e94cc2d' size-in-bits='64' id='229f7fd1'/>
    <pointer-type-def type-id='75ada20e' size-in-bits='64' id='e47118d8'/>
    <pointer-type-def type-id='e3353dbf' size-in-bits='64' id='2b1edd73'/>
    <pointer-type-def type-id='75ada20f' size-in-bits='64' id='e47118d9'/>
    <pointer-type-def type-id='5ac6f1ab' size-in-bits='64' id='27395d6f'/>
    <pointer-type-def type-id='fbf7bb75' size-in-bits='64' id='658589c9'/>
    <pointer-type-def type-id='19e73ba6' size-in-bits='64' id='2ae52828'/>
    <pointer-type-def type-id='3c29282d' size-in-bits='64' id='45985189'/>
    <pointer-type-def type-id='7e64a0ec' size-in-bits='64' id='03802abe'/>
    <pointer-type-def type-id='1c461260' size-in-bits='64' id='4f090b6a'/>
    <pointer-type-def type-id='4c099bca' size-in-bits='64' id='2aedd3a4'/>
    <pointer-type-def type-id='14b002f6' size-in-bits='64' id='035d4bb0'/>
    <pointer-type-def type-id='6f2eacdf' size-in-bits='64' id='b4ceb583'/>
    <pointer-type-def type-id='9d0d4d8d' size-in-bits='64' id='b007c031'/>
    <pointer-type-def type-id='b729dc61' size-in-bits='64' id='77183a25'/>
    <pointer-type-def type-id='4abdc021' size-in-bits='64' id='6af167f5'/>
    <pointer-type-def type-id='39b4d462' size-in-bits='64' id='e2cfd45c'/>
    <pointer-type-def type-id='2e1d4f12' size-in-bits='64' id='b44cdb2c'/>
    <pointer-type-def type-id='84a22de3' size-in-bits='64' id='40e4b977'/>
    <pointer-type-def type-id='46d4c36a' size-in-bits='64' id='1cead81c'/>
    <pointer-type-def type-id='5863a5e3' size-in-bits='64' id='661717af'/>
    <pointer-type-def type-id='3758b0b3' size-in-bits='64' id='d7a818cf'/>
    <pointer-type-def type-id='e180a13a' size-in-bits='64' id='49ae6eb4'/>
    <pointer-type-def type-id='2d2ee054' size-in-bits='64' id='6a1705be'/>
    <pointer-type-def type-id='200799c0' size-in-bits='64' id='d26b0412'/>
    <pointer-type-def type-id='c5c76c9c' size-in-bits='64' id='b7f9d8e6'/>
    <pointer-type-def type-id='894fb0da' size-in-bits='64' id='9032d60c'/>
    <pointer-type-def type-id='768e702c' size-in-bits='64' id='993687fe'/>
    <pointer-type-def type-id='99fcaa36' size-in-bits='64' id='632c3690'/>
    <pointer-type-def type-id='92720777' size-in-bits='64' id='e536cdb3'/>
    <pointer-type-def type-id='296061b3' size-in-bits='64' id='d80179bf'/>
    <pointer-type-def type-id='1a81754c' size-in-bits='64' id='242fa526'/>
    <pointer-type-def type-id='cf745527' size-in-bits='64' id='1a9873fb'/>
    <pointer-type-def type-id='1a81754d' size-in-bits='64' id='242fa527'/>
    <pointer-type-def type-id='c039af2e' size-in-bits='64' id='debb4ee8'/>
    <pointer-type-def type-id='d3554da0' size-in-bits='64' id='58c2ecf2'/>
    <pointer-type-def type-id='48b5725f' size-in-bits='64' id='eaa32e2f'/>
    <pointer-type-def type-id='2f742aa7' size-in-bits='64' id='71f93d03'/>
    <pointer-type-def type-id='6967888d' size-in-bits='64' id='323cbbb1'/>
    <pointer-type-def type-id='aa01517a' size-in-bits='64' id='f142f43c'/>
    <pointer-type-def type-id='32ef97af' size-in-bits='64' id='a3079dbb'/>
    <pointer-type-def type-id='ef66b9d4' size-in-bits='64' id='ff2555de'/>
    <pointer-type-def type-id='44f617ea' size-in-bits='64' id='e2303294'/>
    <pointer-type-def type-id='44f617eb' size-in-bits='64' id='e2303295'/>
    <pointer-type-def type-id='c377d3e2' size-in-bits='64' id='4d987044'/>
    <pointer-type-def type-id='a0af0b97' size-in-bits='64' id='34d882e3'/>
    <pointer-type-def type-id='f0bbe1c7' size-in-bits='64' id='1a3d1073'/>
    <pointer-type-def type-id='b9236e3b' size-in-bits='64' id='8a9460e7'/>
    <class-decl name='_IO_codecvt' is-struct='yes' visibility='default' is-declaration-only='yes' id='a4036571'/>
    <class-decl name='_IO_marker' is-struct='yes' visibility='default' is-declaration-only='yes' id='010ae0b9'/>
    <class-decl name='_IO_wide_data' is-struct='yes' visibility='default' is-declaration-only='yes' id='79bd3751'/>
    <class-decl name='clingo_control' is-struct='yes' visibility='default' is-declaration-only='yes' id='a83d1259'/>
    <class-decl name='clingo_statistic' is-struct='yes' visibility='default' is-declaration-only='yes' id='b8d8c8fe'/>
    <class-decl name='gsy_assertion' is-struct='yes' visibility='default' is-declaration-only='yes' id='71d25f01'/>
    <class-decl name='gsy_case' is-struct='yes' visibility='default' is-declaration-only='yes' id='f9ef2ef3'/>
    <class-decl name='gsy_fsm' is-struct='yes' visibility='default' is-declaration-only='yes' id='6405b37f'/>
    <class-decl name='gsy_history' is-struct='yes' visibility='default' is-declaration-only='yes' id='46f8cf71'/>
    <class-decl name='gsy_machine' is-struct='yes' visibility='default' is-declaration-only='yes' id='86d2cedc'/>
    <class-decl name='gsy_model' is-struct='yes' visibility='default' is-declaration-only='yes' id='98bb0ccc'/>
    <class-decl name='gsy_monitor' is-struct='yes' visibility='default' is-declaration-only='yes' id='d383133f'/>
    <class-decl name='gsy_pool' is-struct='yes' visibility='default' is-declaration-only='yes' id='f8880065'/>
    <class-decl name='gsy_proposal' is-struct='yes' visibility='default' is-declaration-only='yes' id='f54d38a1'/>
    <class-decl name='gsy_scenario' is-struct='yes' visibility='default' is-declaration-only='yes' id='bfc3be3d'/>
    <class-decl name='gsy_sim' is-struct='yes' visibility='default' is-declaration-only='yes' id='7db8f29e'/>
    <class-decl name='gsy_spec' is-struct='yes' visibility='default' is-declaration-only='yes' id='1bf12158'/>
    <class-decl name='gsy_state' is-struct='yes' visibility='default' is-declaration-only='yes' id='47256d00'/>
    <class-decl name='gsy_test' is-struct='yes' visibility='default' is-declaration-only='yes' id='8a1a68bb'/>
    <type-decl name='variadic parameter type' id='2c1145c5'/>
    <type-decl name='void' id='48b5725f'/>
    <var-decl name='abi_gsy_all' type-id='9b57d84d' mangled-name='abi_gsy_all' visibility='default' elf-symbol-id='abi_gsy_all'/>
    <var-decl name='abi_gsy_alloc' type-id='e2303295' mangled-name='abi_gsy_alloc' visibility='default' elf-symbol-id='abi_gsy_alloc'/>
    <var-decl name='abi_gsy_allocations_close_' type-id='01095f79' mangled-name='abi_gsy_allocations_close_' visibility='default' elf-symbol-id='abi_gsy_allocations_close_'/>
    <var-decl name='abi_gsy_allocations_open_' type-id='bedd6b42' mangled-name='abi_gsy_allocations_open_' visibility='default' elf-symbol-id='abi_gsy_allocations_open_'/>
    <var-decl name='abi_gsy_always' type-id='58f05de8' mangled-name='abi_gsy_always' visibility='default' elf-symbol-id='abi_gsy_always'/>
    <var-decl name='abi_gsy_and' type-id='7dc1ec9b' mangled-name='abi_gsy_and' visibility='default' elf-symbol-id='abi_gsy_and'/>
    <var-decl name='abi_gsy_answered' type-id='84aa32d7' mangled-name='abi_gsy_answered' visibility='default' elf-symbol-id='abi_gsy_answered'/>
    <var-decl name='abi_gsy_any' type-id='9b57d84d' mangled-name='abi_gsy_any' visibility='default' elf-symbol-id='abi_gsy_any'/>
    <var-decl name='abi_gsy_any_double' type-id='dbb9337e' mangled-name='abi_gsy_any_double' visibility='default' elf-symbol-id='abi_gsy_any_double'/>
    <var-decl name='abi_gsy_any_float' type-id='4e794d03' mangled-name='abi_gsy_any_float' visibility='default' elf-symbol-id='abi_gsy_any_float'/>
    <var-decl name='abi_gsy_assertion_free' type-id='87e2af68' mangled-name='abi_gsy_assertion_free' visibility='default' elf-symbol-id='abi_gsy_assertion_free'/>
    <var-decl name='abi_gsy_assertion_keep' type-id='a21f7922' mangled-name='abi_gsy_assertion_keep' visibility='default' elf-symbol-id='abi_gsy_assertion_keep'/>
    <var-decl name='abi_gsy_at_least' type-id='470c3a83' mangled-name='abi_gsy_at_least' visibility='default' elf-symbol-id='abi_gsy_at_least'/>
    <var-decl name='abi_gsy_at_most' type-id='470c3a83' mangled-name='abi_gsy_at_most' visibility='default' elf-symbol-id='abi_gsy_at_most'/>
    <var-decl name='abi_gsy_attach' type-id='63060ff8' mangled-name='abi_gsy_attach' visibility='default' elf-symbol-id='abi_gsy_attach'/>
    <var-decl name='abi_gsy_bool' type-id='f856ab6b' mangled-name='abi_gsy_bool' visibility='default' elf-symbol-id='abi_gsy_bool'/>
    <var-decl name='abi_gsy_bytes' type-id='53e4688a' mangled-name='abi_gsy_bytes' visibility='default' elf-symbol-id='abi_gsy_bytes'/>
    <var-decl name='abi_gsy_caption' type-id='7616756b' mangled-name='abi_gsy_caption' visibility='default' elf-symbol-id='abi_gsy_caption'/>
    <var-decl name='abi_gsy_check_bytes_' type-id='71adcf21' mangled-name='abi_gsy_check_bytes_' visibility='default' elf-symbol-id='abi_gsy_check_bytes_'/>
    <var-decl name='abi_gsy_check_failed_' type-id='3f431d33' mangled-name='abi_gsy_check_failed_' visibility='default' elf-symbol-id='abi_gsy_check_failed_'/>
    <var-decl name='abi_gsy_check_text_' type-id='f93fabf9' mangled-name='abi_gsy_check_text_' visibility='default' elf-symbol-id='abi_gsy_check_text_'/>
    <var-decl name='abi_gsy_choice' type-id='5d037b70' mangled-name='abi_gsy_choice' visibility='default' elf-symbol-id='abi_gsy_choice'/>
    <var-decl name='abi_gsy_clingo_contains' type-id='9f2ca9d9' mangled-name='abi_gsy_clingo_contains' visibility='default' elf-symbol-id='abi_gsy_clingo_contains'/>
    <var-decl name='abi_gsy_clingo_cost' type-id='7fee5e97' mangled-name='abi_gsy_clingo_cost' visibility='default' elf-symbol-id='abi_gsy_clingo_cost'/>
    <var-decl name='abi_gsy_clingo_custom' type-id='5a996228' mangled-name='abi_gsy_clingo_custom' visibility='default' elf-symbol-id='abi_gsy_clingo_custom'/>
    <var-decl name='abi_gsy_clingo_equals' type-id='9f2ca9d9' mangled-name='abi_gsy_clingo_equals' visibility='default' elf-symbol-id='abi_gsy_clingo_equals'/>
    <var-decl name='abi_gsy_clingo_optimal' type-id='ded5a6ce' mangled-name='abi_gsy_clingo_optimal' visibility='default' elf-symbol-id='abi_gsy_clingo_optimal'/>
    <var-decl name='abi_gsy_clingo_solve' type-id='0182182c' mangled-name='abi_gsy_clingo_solve' visibility='default' elf-symbol-id='abi_gsy_clingo_solve'/>
    <var-decl name='abi_gsy_clingo_subset_of' type-id='9f2ca9d9' mangled-name='abi_gsy_clingo_subset_of' visibility='default' elf-symbol-id='abi_gsy_clingo_subset_of'/>
    <var-decl name='abi_gsy_clingo_superset_of' type-id='9f2ca9d9' mangled-name='abi_gsy_clingo_superset_of' visibility='default' elf-symbol-id='abi_gsy_clingo_superset_of'/>
    <var-decl name='abi_gsy_constant' type-id='7b717df9' mangled-name='abi_gsy_constant' visibility='default' elf-symbol-id='abi_gsy_constant'/>
    <var-decl name='abi_gsy_custom' type-id='7acdfc12' mangled-name='abi_gsy_custom' visibility='default' elf-symbol-id='abi_gsy_custom'/>
    <var-decl name='abi_gsy_defer' type-id='6ba08569' mangled-name='abi_gsy_defer' visibility='default' elf-symbol-id='abi_gsy_defer'/>
    <var-decl name='abi_gsy_double' type-id='e8881166' mangled-name='abi_gsy_double' visibility='default' elf-symbol-id='abi_gsy_double'/>
    <var-decl name='abi_gsy_double_array' type-id='2c3247bc' mangled-name='abi_gsy_double_array' visibility='default' elf-symbol-id='abi_gsy_double_array'/>
    <var-decl name='abi_gsy_each_next_' type-id='ac44d047' mangled-name='abi_gsy_each_next_' visibility='default' elf-symbol-id='abi_gsy_each_next_'/>
    <var-decl name='abi_gsy_each_open_' type-id='b0269514' mangled-name='abi_gsy_each_open_' visibility='default' elf-symbol-id='abi_gsy_each_open_'/>
    <var-decl name='abi_gsy_enter_body_' type-id='94d21d98' mangled-name='abi_gsy_enter_body_' visibility='default' elf-symbol-id='abi_gsy_enter_body_'/>
    <var-decl name='abi_gsy_eventually' type-id='58f05de8' mangled-name='abi_gsy_eventually' visibility='default' elf-symbol-id='abi_gsy_eventually'/>
    <var-decl name='abi_gsy_exactly' type-id='470c3a83' mangled-name='abi_gsy_exactly' visibility='default' elf-symbol-id='abi_gsy_exactly'/>
    <var-decl name='abi_gsy_exit_body_' type-id='a54c3140' mangled-name='abi_gsy_exit_body_' visibility='default' elf-symbol-id='abi_gsy_exit_body_'/>
    <var-decl name='abi_gsy_fail' type-id='88bdcc75' mangled-name='abi_gsy_fail' visibility='default' elf-symbol-id='abi_gsy_fail'/>
    <var-decl name='abi_gsy_fault' type-id='af3b614d' mangled-name='abi_gsy_fault' visibility='default' elf-symbol-id='abi_gsy_fault'/>
    <var-decl name='abi_gsy_fault_fired' type-id='7dd52184' mangled-name='abi_gsy_fault_fired' visibility='default' elf-symbol-id='abi_gsy_fault_fired'/>
    <var-decl name='abi_gsy_fewer_than' type-id='470c3a83' mangled-name='abi_gsy_fewer_than' visibility='default' elf-symbol-id='abi_gsy_fewer_than'/>
    <var-decl name='abi_gsy_filter' type-id='72f6ae44' mangled-name='abi_gsy_filter' visibility='default' elf-symbol-id='abi_gsy_filter'/>
    <var-decl name='abi_gsy_first' type-id='9b57d84d' mangled-name='abi_gsy_first' visibility='default' elf-symbol-id='abi_gsy_first'/>
    <var-decl name='abi_gsy_flag' type-id='974240f2' mangled-name='abi_gsy_flag' visibility='default' elf-symbol-id='abi_gsy_flag'/>
    <var-decl name='abi_gsy_float' type-id='69389fd3' mangled-name='abi_gsy_float' visibility='default' elf-symbol-id='abi_gsy_float'/>
    <var-decl name='abi_gsy_fsm_action' type-id='d255ea58' mangled-name='abi_gsy_fsm_action' visibility='default' elf-symbol-id='abi_gsy_fsm_action'/>
    <var-decl name='abi_gsy_fsm_add_to_all' type-id='387b1356' mangled-name='abi_gsy_fsm_add_to_all' visibility='default' elf-symbol-id='abi_gsy_fsm_add_to_all'/>
    <var-decl name='abi_gsy_fsm_current' type-id='46896bbe' mangled-name='abi_gsy_fsm_current' visibility='default' elf-symbol-id='abi_gsy_fsm_current'/>
    <var-decl name='abi_gsy_fsm_disable' type-id='b6336abd' mangled-name='abi_gsy_fsm_disable' visibility='default' elf-symbol-id='abi_gsy_fsm_disable'/>
    <var-decl name='abi_gsy_fsm_enable' type-id='b6336abd' mangled-name='abi_gsy_fsm_enable' visibility='default' elf-symbol-id='abi_gsy_fsm_enable'/>
    <var-decl name='abi_gsy_fsm_favour_unvisited' type-id='4ced675a' mangled-name='abi_gsy_fsm_favour_unvisited' visibility='default' elf-symbol-id='abi_gsy_fsm_favour_unvisited'/>
    <var-decl name='abi_gsy_fsm_find' type-id='a1f99cbe' mangled-name='abi_gsy_fsm_find' visibility='default' elf-symbol-id='abi_gsy_fsm_find'/>
    <var-decl name='abi_gsy_fsm_invariant' type-id='7d479067' mangled-name='abi_gsy_fsm_invariant' visibility='default' elf-symbol-id='abi_gsy_fsm_invariant'/>
    <var-decl name='abi_gsy_fsm_new' type-id='827bcd82' mangled-name='abi_gsy_fsm_new' visibility='default' elf-symbol-id='abi_gsy_fsm_new'/>
    <var-decl name='abi_gsy_fsm_setup' type-id='ed6ff01c' mangled-name='abi_gsy_fsm_setup' visibility='default' elf-symbol-id='abi_gsy_fsm_setup'/>
    <var-decl name='abi_gsy_fsm_state' type-id='c1e1f643' mangled-name='abi_gsy_fsm_state' visibility='default' elf-symbol-id='abi_gsy_fsm_state'/>
    <var-decl name='abi_gsy_fsm_teardown' type-id='ed6ff01c' mangled-name='abi_gsy_fsm_teardown' visibility='default' elf-symbol-id='abi_gsy_fsm_teardown'/>
    <var-decl name='abi_gsy_fsm_test' type-id='d9c9e99a' mangled-name='abi_gsy_fsm_test' visibility='default' elf-symbol-id='abi_gsy_fsm_test'/>
    <var-decl name='abi_gsy_fuzz_' type-id='74dece8d' mangled-name='abi_gsy_fuzz_' visibility='default' elf-symbol-id='abi_gsy_fuzz_'/>
    <var-decl name='abi_gsy_fuzz_target_' type-id='2363ae2b' mangled-name='abi_gsy_fuzz_target_' visibility='default' elf-symbol-id='abi_gsy_fuzz_target_'/>
    <var-decl name='abi_gsy_group_open_' type-id='c81987dc' mangled-name='abi_gsy_group_open_' visibility='default' elf-symbol-id='abi_gsy_group_open_'/>
    <var-decl name='abi_gsy_history_add' type-id='85e2b68e' mangled-name='abi_gsy_history_add' visibility='default' elf-symbol-id='abi_gsy_history_add'/>
    <var-decl name='abi_gsy_history_blocked' type-id='7af8be9d' mangled-name='abi_gsy_history_blocked' visibility='default' elf-symbol-id='abi_gsy_history_blocked'/>
    <var-decl name='abi_gsy_history_call' type-id='898bddd6' mangled-name='abi_gsy_history_call' visibility='default' elf-symbol-id='abi_gsy_history_call'/>
    <var-decl name='abi_gsy_history_cancel' type-id='7810fe3a' mangled-name='abi_gsy_history_cancel' visibility='default' elf-symbol-id='abi_gsy_history_cancel'/>
    <var-decl name='abi_gsy_history_check' type-id='271376ea' mangled-name='abi_gsy_history_check' visibility='default' elf-symbol-id='abi_gsy_history_check'/>
    <var-decl name='abi_gsy_history_clear' type-id='649942d8' mangled-name='abi_gsy_history_clear' visibility='default' elf-symbol-id='abi_gsy_history_clear'/>
    <var-decl name='abi_gsy_history_count' type-id='7af8be9d' mangled-name='abi_gsy_history_count' visibility='default' elf-symbol-id='abi_gsy_history_count'/>
    <var-decl name='abi_gsy_history_explain' type-id='9aaaee62' mangled-name='abi_gsy_history_explain' visibility='default' elf-symbol-id='abi_gsy_history_explain'/>
    <var-decl name='abi_gsy_history_free' type-id='649942d8' mangled-name='abi_gsy_history_free' visibility='default' elf-symbol-id='abi_gsy_history_free'/>
    <var-decl name='abi_gsy_history_new' type-id='adeec8ee' mangled-name='abi_gsy_history_new' visibility='default' elf-symbol-id='abi_gsy_history_new'/>
    <var-decl name='abi_gsy_history_operation' type-id='71f93d03' mangled-name='abi_gsy_history_operation' visibility='default' elf-symbol-id='abi_gsy_history_operation'/>
    <var-decl name='abi_gsy_history_order' type-id='72dc118b' mangled-name='abi_gsy_history_order' visibility='default' elf-symbol-id='abi_gsy_history_order'/>
    <var-decl name='abi_gsy_history_reason' type-id='7fb5fa88' mangled-name='abi_gsy_history_reason' visibility='default' elf-symbol-id='abi_gsy_history_reason'/>
    <var-decl name='abi_gsy_history_return' type-id='7810fe3a' mangled-name='abi_gsy_history_return' visibility='default' elf-symbol-id='abi_gsy_history_return'/>
    <var-decl name='abi_gsy_implies' type-id='0d32afdb' mangled-name='abi_gsy_implies' visibility='default' elf-symbol-id='abi_gsy_implies'/>
    <var-decl name='abi_gsy_int' type-id='1d446b1a' mangled-name='abi_gsy_int' visibility='default' elf-symbol-id='abi_gsy_int'/>
    <var-decl name='abi_gsy_int_array' type-id='fab07bed' mangled-name='abi_gsy_int_array' visibility='default' elf-symbol-id='abi_gsy_int_array'/>
    <var-decl name='abi_gsy_item_and' type-id='58d71249' mangled-name='abi_gsy_item_and' visibility='default' elf-symbol-id='abi_gsy_item_and'/>
    <var-decl name='abi_gsy_item_equivalent' type-id='58d71249' mangled-name='abi_gsy_item_equivalent' visibility='default' elf-symbol-id='abi_gsy_item_equivalent'/>
    <var-decl name='abi_gsy_item_false' type-id='ded5a6ce' mangled-name='abi_gsy_item_false' visibility='default' elf-symbol-id='abi_gsy_item_false'/>
    <var-decl name='abi_gsy_item_implies' type-id='c58ee822' mangled-name='abi_gsy_item_implies' visibility='default' elf-symbol-id='abi_gsy_item_implies'/>
    <var-decl name='abi_gsy_item_is' type-id='8477b3fc' mangled-name='abi_gsy_item_is' visibility='default' elf-symbol-id='abi_gsy_item_is'/>
    <var-decl name='abi_gsy_item_not' type-id='a21f7922' mangled-name='abi_gsy_item_not' visibility='default' elf-symbol-id='abi_gsy_item_not'/>
    <var-decl name='abi_gsy_item_or' type-id='58d71249' mangled-name='abi_gsy_item_or' visibility='default' elf-symbol-id='abi_gsy_item_or'/>
    <var-decl name='abi_gsy_item_true' type-id='ded5a6ce' mangled-name='abi_gsy_item_true' visibility='default' elf-symbol-id='abi_gsy_item_true'/>
    <var-decl name='abi_gsy_label' type-id='149ee7e5' mangled-name='abi_gsy_label' visibility='default' elf-symbol-id='abi_gsy_label'/>
    <var-decl name='abi_gsy_last' type-id='9b57d84d' mangled-name='abi_gsy_last' visibility='default' elf-symbol-id='abi_gsy_last'/>
    <var-decl name='abi_gsy_lose_power' type-id='953b12f8' mangled-name='abi_gsy_lose_power' visibility='default' elf-symbol-id='abi_gsy_lose_power'/>
    <var-decl name='abi_gsy_machine_invariant' type-id='e8ad7043' mangled-name='abi_gsy_machine_invariant' visibility='default' elf-symbol-id='abi_gsy_machine_invariant'/>
    <var-decl name='abi_gsy_machine_new' type-id='db3a18ad' mangled-name='abi_gsy_machine_new' visibility='default' elf-symbol-id='abi_gsy_machine_new'/>
    <var-decl name='abi_gsy_machine_recovery' type-id='68082be9' mangled-name='abi_gsy_machine_recovery' visibility='default' elf-symbol-id='abi_gsy_machine_recovery'/>
    <var-decl name='abi_gsy_machine_rule' type-id='7a83c22c' mangled-name='abi_gsy_machine_rule' visibility='default' elf-symbol-id='abi_gsy_machine_rule'/>
    <var-decl name='abi_gsy_machine_run' type-id='b02e9155' mangled-name='abi_gsy_machine_run' visibility='default' elf-symbol-id='abi_gsy_machine_run'/>
    <var-decl name='abi_gsy_machine_setup' type-id='68082be9' mangled-name='abi_gsy_machine_setup' visibility='default' elf-symbol-id='abi_gsy_machine_setup'/>
    <var-decl name='abi_gsy_machine_teardown' type-id='68082be9' mangled-name='abi_gsy_machine_teardown' visibility='default' elf-symbol-id='abi_gsy_machine_teardown'/>
    <var-decl name='abi_gsy_machine_test' type-id='b46182b3' mangled-name='abi_gsy_machine_test' visibility='default' elf-symbol-id='abi_gsy_machine_test'/>
    <var-decl name='abi_gsy_main' type-id='00e64764' mangled-name='abi_gsy_main' visibility='default' elf-symbol-id='abi_gsy_main'/>
    <var-decl name='abi_gsy_model_command' type-id='31269253' mangled-name='abi_gsy_model_command' visibility='default' elf-symbol-id='abi_gsy_model_command'/>
    <var-decl name='abi_gsy_model_invariant' type-id='f758a7d1' mangled-name='abi_gsy_model_invariant' visibility='default' elf-symbol-id='abi_gsy_model_invariant'/>
    <var-decl name='abi_gsy_model_new' type-id='a0479276' mangled-name='abi_gsy_model_new' visibility='default' elf-symbol-id='abi_gsy_model_new'/>
    <var-decl name='abi_gsy_model_spec' type-id='cb84f2a2' mangled-name='abi_gsy_model_spec' visibility='default' elf-symbol-id='abi_gsy_model_spec'/>
    <var-decl name='abi_gsy_model_test' type-id='ac87c577' mangled-name='abi_gsy_model_test' visibility='default' elf-symbol-id='abi_gsy_model_test'/>
    <var-decl name='abi_gsy_monitor_advance' type-id='0db311ba' mangled-name='abi_gsy_monitor_advance' visibility='default' elf-symbol-id='abi_gsy_monitor_advance'/>
    <var-decl name='abi_gsy_monitor_error' type-id='129d873e' mangled-name='abi_gsy_monitor_error' visibility='default' elf-symbol-id='abi_gsy_monitor_error'/>
    <var-decl name='abi_gsy_monitor_feed' type-id='38948ea2' mangled-name='abi_gsy_monitor_feed' visibility='default' elf-symbol-id='abi_gsy_monitor_feed'/>
    <var-decl name='abi_gsy_monitor_finish' type-id='7ef2c365' mangled-name='abi_gsy_monitor_finish' visibility='default' elf-symbol-id='abi_gsy_monitor_finish'/>
    <var-decl name='abi_gsy_monitor_free' type-id='5858d34e' mangled-name='abi_gsy_monitor_free' visibility='default' elf-symbol-id='abi_gsy_monitor_free'/>
    <var-decl name='abi_gsy_monitor_items' type-id='c76fb91f' mangled-name='abi_gsy_monitor_items' visibility='default' elf-symbol-id='abi_gsy_monitor_items'/>
    <var-decl name='abi_gsy_monitor_new' type-id='2f2bd390' mangled-name='abi_gsy_monitor_new' visibility='default' elf-symbol-id='abi_gsy_monitor_new'/>
    <var-decl name='abi_gsy_monitor_outcome' type-id='933ca495' mangled-name='abi_gsy_monitor_outcome' visibility='default' elf-symbol-id='abi_gsy_monitor_outcome'/>
    <var-decl name='abi_gsy_monitor_report' type-id='fe6489e3' mangled-name='abi_gsy_monitor_report' visibility='default' elf-symbol-id='abi_gsy_monitor_report'/>
    <var-decl name='abi_gsy_monitor_reset' type-id='5858d34e' mangled-name='abi_gsy_monitor_reset' visibility='default' elf-symbol-id='abi_gsy_monitor_reset'/>
    <var-decl name='abi_gsy_more_than' type-id='470c3a83' mangled-name='abi_gsy_more_than' visibility='default' elf-symbol-id='abi_gsy_more_than'/>
    <var-decl name='abi_gsy_next' type-id='58f05de8' mangled-name='abi_gsy_next' visibility='default' elf-symbol-id='abi_gsy_next'/>
    <var-decl name='abi_gsy_not' type-id='58f05de8' mangled-name='abi_gsy_not' visibility='default' elf-symbol-id='abi_gsy_not'/>
    <var-decl name='abi_gsy_note' type-id='ec0b899f' mangled-name='abi_gsy_note' visibility='default' elf-symbol-id='abi_gsy_note'/>
    <var-decl name='abi_gsy_now' type-id='9b57d84d' mangled-name='abi_gsy_now' visibility='default' elf-symbol-id='abi_gsy_now'/>
    <var-decl name='abi_gsy_or' type-id='7dc1ec9b' mangled-name='abi_gsy_or' visibility='default' elf-symbol-id='abi_gsy_or'/>
    <var-decl name='abi_gsy_pool_add' type-id='065096f6' mangled-name='abi_gsy_pool_add' visibility='default' elf-symbol-id='abi_gsy_pool_add'/>
    <var-decl name='abi_gsy_pool_at' type-id='323cbbb1' mangled-name='abi_gsy_pool_at' visibility='default' elf-symbol-id='abi_gsy_pool_at'/>
    <var-decl name='abi_gsy_pool_new' type-id='51ce4d63' mangled-name='abi_gsy_pool_new' visibility='default' elf-symbol-id='abi_gsy_pool_new'/>
    <var-decl name='abi_gsy_pool_pick' type-id='4d987044' mangled-name='abi_gsy_pool_pick' visibility='default' elf-symbol-id='abi_gsy_pool_pick'/>
    <var-decl name='abi_gsy_pool_pick_if' type-id='34d882e3' mangled-name='abi_gsy_pool_pick_if' visibility='default' elf-symbol-id='abi_gsy_pool_pick_if'/>
    <var-decl name='abi_gsy_pool_pop' type-id='b64b3c54' mangled-name='abi_gsy_pool_pop' visibility='default' elf-symbol-id='abi_gsy_pool_pop'/>
    <var-decl name='abi_gsy_pool_push' type-id='b64b3c54' mangled-name='abi_gsy_pool_push' visibility='default' elf-symbol-id='abi_gsy_pool_push'/>
    <var-decl name='abi_gsy_pool_size' type-id='53a64717' mangled-name='abi_gsy_pool_size' visibility='default' elf-symbol-id='abi_gsy_pool_size'/>
    <var-decl name='abi_gsy_pool_take' type-id='4d987044' mangled-name='abi_gsy_pool_take' visibility='default' elf-symbol-id='abi_gsy_pool_take'/>
    <var-decl name='abi_gsy_proposal_get' type-id='7d67f6bf' mangled-name='abi_gsy_proposal_get' visibility='default' elf-symbol-id='abi_gsy_proposal_get'/>
    <var-decl name='abi_gsy_proposal_set' type-id='91c8107e' mangled-name='abi_gsy_proposal_set' visibility='default' elf-symbol-id='abi_gsy_proposal_set'/>
    <var-decl name='abi_gsy_proposal_try' type-id='8f1043f6' mangled-name='abi_gsy_proposal_try' visibility='default' elf-symbol-id='abi_gsy_proposal_try'/>
    <var-decl name='abi_gsy_quantify' type-id='73aaf506' mangled-name='abi_gsy_quantify' visibility='default' elf-symbol-id='abi_gsy_quantify'/>
    <var-decl name='abi_gsy_recorder' type-id='4662fb56' mangled-name='abi_gsy_recorder' visibility='default' elf-symbol-id='abi_gsy_recorder'/>
    <var-decl name='abi_gsy_ref_bind' type-id='676896e6' mangled-name='abi_gsy_ref_bind' visibility='default' elf-symbol-id='abi_gsy_ref_bind'/>
    <var-decl name='abi_gsy_ref_pick' type-id='2cb63a41' mangled-name='abi_gsy_ref_pick' visibility='default' elf-symbol-id='abi_gsy_ref_pick'/>
    <var-decl name='abi_gsy_ref_real' type-id='e2303294' mangled-name='abi_gsy_ref_real' visibility='default' elf-symbol-id='abi_gsy_ref_real'/>
    <var-decl name='abi_gsy_register' type-id='d26b0412' mangled-name='abi_gsy_register' visibility='default' elf-symbol-id='abi_gsy_register'/>
    <var-decl name='abi_gsy_regression_' type-id='2703e4a9' mangled-name='abi_gsy_regression_' visibility='default' elf-symbol-id='abi_gsy_regression_'/>
    <var-decl name='abi_gsy_reject_' type-id='783c7ea6' mangled-name='abi_gsy_reject_' visibility='default' elf-symbol-id='abi_gsy_reject_'/>
    <var-decl name='abi_gsy_run' type-id='7313e5e8' mangled-name='abi_gsy_run' visibility='default' elf-symbol-id='abi_gsy_run'/>
    <var-decl name='abi_gsy_scenario_break' type-id='e47118d8' mangled-name='abi_gsy_scenario_break' visibility='default' elf-symbol-id='abi_gsy_scenario_break'/>
    <var-decl name='abi_gsy_scenario_command' type-id='27395d6f' mangled-name='abi_gsy_scenario_command' visibility='default' elf-symbol-id='abi_gsy_scenario_command'/>
    <var-decl name='abi_gsy_scenario_config_of' type-id='a48739e3' mangled-name='abi_gsy_scenario_config_of' visibility='default' elf-symbol-id='abi_gsy_scenario_config_of'/>
    <var-decl name='abi_gsy_scenario_copy' type-id='b2b90699' mangled-name='abi_gsy_scenario_copy' visibility='default' elf-symbol-id='abi_gsy_scenario_copy'/>
    <var-decl name='abi_gsy_scenario_crash' type-id='229f7fd1' mangled-name='abi_gsy_scenario_crash' visibility='default' elf-symbol-id='abi_gsy_scenario_crash'/>
    <var-decl name='abi_gsy_scenario_crash_at_write' type-id='229f7fd1' mangled-name='abi_gsy_scenario_crash_at_write' visibility='default' elf-symbol-id='abi_gsy_scenario_crash_at_write'/>
    <var-decl name='abi_gsy_scenario_equal' type-id='a72f1590' mangled-name='abi_gsy_scenario_equal' visibility='default' elf-symbol-id='abi_gsy_scenario_equal'/>
    <var-decl name='abi_gsy_scenario_error' type-id='07a9b738' mangled-name='abi_gsy_scenario_error' visibility='default' elf-symbol-id='abi_gsy_scenario_error'/>
    <var-decl name='abi_gsy_scenario_free' type-id='566dc7a8' mangled-name='abi_gsy_scenario_free' visibility='default' elf-symbol-id='abi_gsy_scenario_free'/>
    <var-decl name='abi_gsy_scenario_heal' type-id='60719eea' mangled-name='abi_gsy_scenario_heal' visibility='default' elf-symbol-id='abi_gsy_scenario_heal'/>
    <var-decl name='abi_gsy_scenario_isolate' type-id='229f7fd1' mangled-name='abi_gsy_scenario_isolate' visibility='default' elf-symbol-id='abi_gsy_scenario_isolate'/>
    <var-decl name='abi_gsy_scenario_load' type-id='12e9166d' mangled-name='abi_gsy_scenario_load' visibility='default' elf-symbol-id='abi_gsy_scenario_load'/>
    <var-decl name='abi_gsy_scenario_new' type-id='20c254f4' mangled-name='abi_gsy_scenario_new' visibility='default' elf-symbol-id='abi_gsy_scenario_new'/>
    <var-decl name='abi_gsy_scenario_partition' type-id='3f4f5ac1' mangled-name='abi_gsy_scenario_partition' visibility='default' elf-symbol-id='abi_gsy_scenario_partition'/>
    <var-decl name='abi_gsy_scenario_print' type-id='bd7989bf' mangled-name='abi_gsy_scenario_print' visibility='default' elf-symbol-id='abi_gsy_scenario_print'/>
    <var-decl name='abi_gsy_scenario_print_c' type-id='cfab921c' mangled-name='abi_gsy_scenario_print_c' visibility='default' elf-symbol-id='abi_gsy_scenario_print_c'/>
    <var-decl name='abi_gsy_scenario_reconnect' type-id='2b1edd73' mangled-name='abi_gsy_scenario_reconnect' visibility='default' elf-symbol-id='abi_gsy_scenario_reconnect'/>
    <var-decl name='abi_gsy_scenario_restart' type-id='229f7fd1' mangled-name='abi_gsy_scenario_restart' visibility='default' elf-symbol-id='abi_gsy_scenario_restart'/>
    <var-decl name='abi_gsy_scenario_resume' type-id='229f7fd1' mangled-name='abi_gsy_scenario_resume' visibility='default' elf-symbol-id='abi_gsy_scenario_resume'/>
    <var-decl name='abi_gsy_scenario_role' type-id='416a7fe6' mangled-name='abi_gsy_scenario_role' visibility='default' elf-symbol-id='abi_gsy_scenario_role'/>
    <var-decl name='abi_gsy_scenario_role_name' type-id='c6b86427' mangled-name='abi_gsy_scenario_role_name' visibility='default' elf-symbol-id='abi_gsy_scenario_role_name'/>
    <var-decl name='abi_gsy_scenario_save' type-id='772a9698' mangled-name='abi_gsy_scenario_save' visibility='default' elf-symbol-id='abi_gsy_scenario_save'/>
    <var-decl name='abi_gsy_scenario_sever' type-id='2b1edd73' mangled-name='abi_gsy_scenario_sever' visibility='default' elf-symbol-id='abi_gsy_scenario_sever'/>
    <var-decl name='abi_gsy_scenario_skew' type-id='e47118d9' mangled-name='abi_gsy_scenario_skew' visibility='default' elf-symbol-id='abi_gsy_scenario_skew'/>
    <var-decl name='abi_gsy_scenario_step_at' type-id='ede2eee4' mangled-name='abi_gsy_scenario_step_at' visibility='default' elf-symbol-id='abi_gsy_scenario_step_at'/>
    <var-decl name='abi_gsy_scenario_step_count' type-id='7459f5cb' mangled-name='abi_gsy_scenario_step_count' visibility='default' elf-symbol-id='abi_gsy_scenario_step_count'/>
    <var-decl name='abi_gsy_scenario_suspend' type-id='229f7fd1' mangled-name='abi_gsy_scenario_suspend' visibility='default' elf-symbol-id='abi_gsy_scenario_suspend'/>
    <var-decl name='abi_gsy_scenario_test' type-id='fc93fd7e' mangled-name='abi_gsy_scenario_test' visibility='default' elf-symbol-id='abi_gsy_scenario_test'/>
    <var-decl name='abi_gsy_scope_close_' type-id='5739279a' mangled-name='abi_gsy_scope_close_' visibility='default' elf-symbol-id='abi_gsy_scope_close_'/>
    <var-decl name='abi_gsy_score' type-id='893ff53b' mangled-name='abi_gsy_score' visibility='default' elf-symbol-id='abi_gsy_score'/>
    <var-decl name='abi_gsy_show' type-id='ec0b899f' mangled-name='abi_gsy_show' visibility='default' elf-symbol-id='abi_gsy_show'/>
    <var-decl name='abi_gsy_sim_alloc' type-id='1a3d1073' mangled-name='abi_gsy_sim_alloc' visibility='default' elf-symbol-id='abi_gsy_sim_alloc'/>
    <var-decl name='abi_gsy_sim_answer' type-id='77183a25' mangled-name='abi_gsy_sim_answer' visibility='default' elf-symbol-id='abi_gsy_sim_answer'/>
    <var-decl name='abi_gsy_sim_cancel_timer' type-id='b4ceb583' mangled-name='abi_gsy_sim_cancel_timer' visibility='default' elf-symbol-id='abi_gsy_sim_cancel_timer'/>
    <var-decl name='abi_gsy_sim_case' type-id='7c4c9020' mangled-name='abi_gsy_sim_case' visibility='default' elf-symbol-id='abi_gsy_sim_case'/>
    <var-decl name='abi_gsy_sim_clock_ms' type-id='83ffe382' mangled-name='abi_gsy_sim_clock_ms' visibility='default' elf-symbol-id='abi_gsy_sim_clock_ms'/>
    <var-decl name='abi_gsy_sim_data' type-id='f142f43c' mangled-name='abi_gsy_sim_data' visibility='default' elf-symbol-id='abi_gsy_sim_data'/>
    <var-decl name='abi_gsy_sim_emit' type-id='45985189' mangled-name='abi_gsy_sim_emit' visibility='default' elf-symbol-id='abi_gsy_sim_emit'/>
    <var-decl name='abi_gsy_sim_event_at' type-id='0e8fa601' mangled-name='abi_gsy_sim_event_at' visibility='default' elf-symbol-id='abi_gsy_sim_event_at'/>
    <var-decl name='abi_gsy_sim_event_count' type-id='9ed625b8' mangled-name='abi_gsy_sim_event_count' visibility='default' elf-symbol-id='abi_gsy_sim_event_count'/>
    <var-decl name='abi_gsy_sim_failure' type-id='922a9a59' mangled-name='abi_gsy_sim_failure' visibility='default' elf-symbol-id='abi_gsy_sim_failure'/>
    <var-decl name='abi_gsy_sim_file_size' type-id='e2524494' mangled-name='abi_gsy_sim_file_size' visibility='default' elf-symbol-id='abi_gsy_sim_file_size'/>
    <var-decl name='abi_gsy_sim_free' type-id='658589c9' mangled-name='abi_gsy_sim_free' visibility='default' elf-symbol-id='abi_gsy_sim_free'/>
    <var-decl name='abi_gsy_sim_give_up' type-id='b4ceb583' mangled-name='abi_gsy_sim_give_up' visibility='default' elf-symbol-id='abi_gsy_sim_give_up'/>
    <var-decl name='abi_gsy_sim_hash' type-id='9ed625b8' mangled-name='abi_gsy_sim_hash' visibility='default' elf-symbol-id='abi_gsy_sim_hash'/>
    <var-decl name='abi_gsy_sim_id' type-id='83ffe381' mangled-name='abi_gsy_sim_id' visibility='default' elf-symbol-id='abi_gsy_sim_id'/>
    <var-decl name='abi_gsy_sim_node_count' type-id='83ffe381' mangled-name='abi_gsy_sim_node_count' visibility='default' elf-symbol-id='abi_gsy_sim_node_count'/>
    <var-decl name='abi_gsy_sim_note' type-id='2aedd3a4' mangled-name='abi_gsy_sim_note' visibility='default' elf-symbol-id='abi_gsy_sim_note'/>
    <var-decl name='abi_gsy_sim_now_ms' type-id='9ed625b8' mangled-name='abi_gsy_sim_now_ms' visibility='default' elf-symbol-id='abi_gsy_sim_now_ms'/>
    <var-decl name='abi_gsy_sim_print_trace' type-id='70beecae' mangled-name='abi_gsy_sim_print_trace' visibility='default' elf-symbol-id='abi_gsy_sim_print_trace'/>
    <var-decl name='abi_gsy_sim_random' type-id='a5d8ea15' mangled-name='abi_gsy_sim_random' visibility='default' elf-symbol-id='abi_gsy_sim_random'/>
    <var-decl name='abi_gsy_sim_read' type-id='d37483e2' mangled-name='abi_gsy_sim_read' visibility='default' elf-symbol-id='abi_gsy_sim_read'/>
    <var-decl name='abi_gsy_sim_realloc' type-id='8a9460e7' mangled-name='abi_gsy_sim_realloc' visibility='default' elf-symbol-id='abi_gsy_sim_realloc'/>
    <var-decl name='abi_gsy_sim_refuse' type-id='b4ceb583' mangled-name='abi_gsy_sim_refuse' visibility='default' elf-symbol-id='abi_gsy_sim_refuse'/>
    <var-decl name='abi_gsy_sim_release' type-id='6af167f5' mangled-name='abi_gsy_sim_release' visibility='default' elf-symbol-id='abi_gsy_sim_release'/>
    <var-decl name='abi_gsy_sim_run' type-id='bcb8b5da' mangled-name='abi_gsy_sim_run' visibility='default' elf-symbol-id='abi_gsy_sim_run'/>
    <var-decl name='abi_gsy_sim_run_alone' type-id='8c75050a' mangled-name='abi_gsy_sim_run_alone' visibility='default' elf-symbol-id='abi_gsy_sim_run_alone'/>
    <var-decl name='abi_gsy_sim_send' type-id='035d4bb0' mangled-name='abi_gsy_sim_send' visibility='default' elf-symbol-id='abi_gsy_sim_send'/>
    <var-decl name='abi_gsy_sim_set_timer' type-id='b007c031' mangled-name='abi_gsy_sim_set_timer' visibility='default' elf-symbol-id='abi_gsy_sim_set_timer'/>
    <var-decl name='abi_gsy_sim_skew_ms' type-id='4adbcb48' mangled-name='abi_gsy_sim_skew_ms' visibility='default' elf-symbol-id='abi_gsy_sim_skew_ms'/>
    <var-decl name='abi_gsy_sim_state' type-id='a3079dbb' mangled-name='abi_gsy_sim_state' visibility='default' elf-symbol-id='abi_gsy_sim_state'/>
    <var-decl name='abi_gsy_sim_sync' type-id='4f090b6a' mangled-name='abi_gsy_sim_sync' visibility='default' elf-symbol-id='abi_gsy_sim_sync'/>
    <var-decl name='abi_gsy_sim_sync_now' type-id='2ae52828' mangled-name='abi_gsy_sim_sync_now' visibility='default' elf-symbol-id='abi_gsy_sim_sync_now'/>
    <var-decl name='abi_gsy_sim_test' type-id='f17d3d00' mangled-name='abi_gsy_sim_test' visibility='default' elf-symbol-id='abi_gsy_sim_test'/>
    <var-decl name='abi_gsy_sim_truncate' type-id='4f090b6a' mangled-name='abi_gsy_sim_truncate' visibility='default' elf-symbol-id='abi_gsy_sim_truncate'/>
    <var-decl name='abi_gsy_sim_waiting' type-id='9ed625b8' mangled-name='abi_gsy_sim_waiting' visibility='default' elf-symbol-id='abi_gsy_sim_waiting'/>
    <var-decl name='abi_gsy_sim_world' type-id='f142f43c' mangled-name='abi_gsy_sim_world' visibility='default' elf-symbol-id='abi_gsy_sim_world'/>
    <var-decl name='abi_gsy_sim_write' type-id='03802abe' mangled-name='abi_gsy_sim_write' visibility='default' elf-symbol-id='abi_gsy_sim_write'/>
    <var-decl name='abi_gsy_sometimes' type-id='f9a46d15' mangled-name='abi_gsy_sometimes' visibility='default' elf-symbol-id='abi_gsy_sometimes'/>
    <var-decl name='abi_gsy_spec_free' type-id='661717af' mangled-name='abi_gsy_spec_free' visibility='default' elf-symbol-id='abi_gsy_spec_free'/>
    <var-decl name='abi_gsy_spec_keep' type-id='58f05de8' mangled-name='abi_gsy_spec_keep' visibility='default' elf-symbol-id='abi_gsy_spec_keep'/>
    <var-decl name='abi_gsy_state_id' type-id='eeea96ca' mangled-name='abi_gsy_state_id' visibility='default' elf-symbol-id='abi_gsy_state_id'/>
    <var-decl name='abi_gsy_state_lead_to_all' type-id='49ae6eb4' mangled-name='abi_gsy_state_lead_to_all' visibility='default' elf-symbol-id='abi_gsy_state_lead_to_all'/>
    <var-decl name='abi_gsy_state_name' type-id='ddea7997' mangled-name='abi_gsy_state_name' visibility='default' elf-symbol-id='abi_gsy_state_name'/>
    <var-decl name='abi_gsy_state_precondition' type-id='6a1705be' mangled-name='abi_gsy_state_precondition' visibility='default' elf-symbol-id='abi_gsy_state_precondition'/>
    <var-decl name='abi_gsy_state_transition' type-id='d7a818cf' mangled-name='abi_gsy_state_transition' visibility='default' elf-symbol-id='abi_gsy_state_transition'/>
    <var-decl name='abi_gsy_stays_powered' type-id='00e2c24c' mangled-name='abi_gsy_stays_powered' visibility='default' elf-symbol-id='abi_gsy_stays_powered'/>
    <var-decl name='abi_gsy_test_free' type-id='d26b0412' mangled-name='abi_gsy_test_free' visibility='default' elf-symbol-id='abi_gsy_test_free'/>
    <var-decl name='abi_gsy_test_new' type-id='35397294' mangled-name='abi_gsy_test_new' visibility='default' elf-symbol-id='abi_gsy_test_new'/>
    <var-decl name='abi_gsy_text' type-id='42c94abb' mangled-name='abi_gsy_text' visibility='default' elf-symbol-id='abi_gsy_text'/>
    <var-decl name='abi_gsy_text_from' type-id='a2f7e2ca' mangled-name='abi_gsy_text_from' visibility='default' elf-symbol-id='abi_gsy_text_from'/>
    <var-decl name='abi_gsy_tracing' type-id='8c5c6e4b' mangled-name='abi_gsy_tracing' visibility='default' elf-symbol-id='abi_gsy_tracing'/>
    <var-decl name='abi_gsy_uint' type-id='aecb6591' mangled-name='abi_gsy_uint' visibility='default' elf-symbol-id='abi_gsy_uint'/>
    <var-decl name='abi_gsy_uint_array' type-id='ca33c907' mangled-name='abi_gsy_uint_array' visibility='default' elf-symbol-id='abi_gsy_uint_array'/>
    <var-decl name='abi_gsy_uncaught_' type-id='109529bc' mangled-name='abi_gsy_uncaught_' visibility='default' elf-symbol-id='abi_gsy_uncaught_'/>
    <var-decl name='abi_gsy_unequal_' type-id='1e942f63' mangled-name='abi_gsy_unequal_' visibility='default' elf-symbol-id='abi_gsy_unequal_'/>
    <var-decl name='abi_gsy_until' type-id='0d32afdb' mangled-name='abi_gsy_until' visibility='default' elf-symbol-id='abi_gsy_until'/>
    <var-decl name='abi_gsy_watch' type-id='94c59b7c' mangled-name='abi_gsy_watch' visibility='default' elf-symbol-id='abi_gsy_watch'/>
    <var-decl name='abi_gsy_within' type-id='ee18415a' mangled-name='abi_gsy_within' visibility='default' elf-symbol-id='abi_gsy_within'/>
    <function-type size-in-bits='64' id='0604132b'>
      <parameter type-id='1b966ac0'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='c894953d'/>
    </function-type>
    <function-type size-in-bits='64' id='e0e37a39'>
      <parameter type-id='80f4b756'/>
      <return type-id='c894953d'/>
    </function-type>
    <function-type size-in-bits='64' id='3ddfaa13'>
      <parameter type-id='200df3a0'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='c894953d'/>
    </function-type>
    <function-type size-in-bits='64' id='3f29cdcf'>
      <parameter type-id='98408b20'/>
      <return type-id='c894953d'/>
    </function-type>
    <function-type size-in-bits='64' id='21147e36'>
      <parameter type-id='02e52bd2'/>
      <parameter type-id='80f4b756'/>
      <return type-id='c894953d'/>
    </function-type>
    <function-type size-in-bits='64' id='35ff09f6'>
      <parameter type-id='02e52bd2'/>
      <parameter type-id='02e52bd2'/>
      <return type-id='c894953d'/>
    </function-type>
    <function-type size-in-bits='64' id='9b7be94a'>
      <parameter type-id='c6203973'/>
      <return type-id='c894953d'/>
    </function-type>
    <function-type size-in-bits='64' id='d444ddff'>
      <parameter type-id='c6203973'/>
      <parameter type-id='80f4b756'/>
      <return type-id='c894953d'/>
    </function-type>
    <function-type size-in-bits='64' id='a7bbe3aa'>
      <parameter type-id='c6203973'/>
      <parameter type-id='ac845b6f'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='c894953d'/>
    </function-type>
    <function-type size-in-bits='64' id='dd5d6558'>
      <parameter type-id='3f657ce7'/>
      <parameter type-id='9c313c2d'/>
      <return type-id='c894953d'/>
    </function-type>
    <function-type size-in-bits='64' id='24017eb0'>
      <parameter type-id='3f657ce7'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='c894953d'/>
    </function-type>
    <function-type size-in-bits='64' id='6247170c'>
      <parameter type-id='e374dd19'/>
      <return type-id='c894953d'/>
    </function-type>
    <function-type size-in-bits='64' id='38e56f8b'>
      <parameter type-id='868a07cc'/>
      <return type-id='c894953d'/>
    </function-type>
    <function-type size-in-bits='64' id='d2a329eb'>
      <parameter type-id='7cba44a4'/>
      <return type-id='c894953d'/>
    </function-type>
    <function-type size-in-bits='64' id='4dfa6d60'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='c894953d'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='c894953d'/>
    </function-type>
    <function-type size-in-bits='64' id='5e4d2e71'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='200df3a0'/>
      <return type-id='c894953d'/>
    </function-type>
    <function-type size-in-bits='64' id='4dd3c170'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='c894953d'/>
    </function-type>
    <function-type size-in-bits='64' id='2404ba46'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='c894953d'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='c894953d'/>
    </function-type>
    <function-type size-in-bits='64' id='5537b2aa'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='c894953d'/>
    </function-type>
    <function-type size-in-bits='64' id='eb8c9388'>
      <parameter type-id='c6203973'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='26a90f95'/>
    </function-type>
    <function-type size-in-bits='64' id='5ead470f'>
      <parameter type-id='c6203973'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='26a90f95'/>
    </function-type>
    <function-type size-in-bits='64' id='455f8ea8'>
      <parameter type-id='c6203973'/>
      <return type-id='aaae5f86'/>
    </function-type>
    <function-type size-in-bits='64' id='e4bc2659'>
      <parameter type-id='74a64826'/>
      <return type-id='113ebd52'/>
    </function-type>
    <function-type size-in-bits='64' id='a886a740'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='113ebd52'/>
    </function-type>
    <function-type size-in-bits='64' id='9feed0a2'>
      <parameter type-id='c6203973'/>
      <parameter type-id='80f4b756'/>
      <return type-id='8fd3b0f7'/>
    </function-type>
    <function-type size-in-bits='64' id='054f41ca'>
      <parameter type-id='c6203973'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='8fd3b0f7'/>
    </function-type>
    <function-type size-in-bits='64' id='64501c48'>
      <parameter type-id='80f4b756'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='80f4b756'/>
    </function-type>
    <function-type size-in-bits='64' id='b5a791e6'>
      <parameter type-id='eb918a8c'/>
      <return type-id='80f4b756'/>
    </function-type>
    <function-type size-in-bits='64' id='8cb24eec'>
      <parameter type-id='74a64826'/>
      <return type-id='80f4b756'/>
    </function-type>
    <function-type size-in-bits='64' id='1c0e89a6'>
      <parameter type-id='02e52bd2'/>
      <return type-id='80f4b756'/>
    </function-type>
    <function-type size-in-bits='64' id='dbc9d45b'>
      <parameter type-id='02e52bd2'/>
      <parameter type-id='95e97e5e'/>
      <return type-id='80f4b756'/>
    </function-type>
    <function-type size-in-bits='64' id='7ff26835'>
      <parameter type-id='bf07b7a5'/>
      <return type-id='80f4b756'/>
    </function-type>
    <function-type size-in-bits='64' id='a700f073'>
      <parameter type-id='472be7a3'/>
      <return type-id='80f4b756'/>
    </function-type>
    <function-type size-in-bits='64' id='8ade35cf'>
      <parameter type-id='3f657ce7'/>
      <return type-id='80f4b756'/>
    </function-type>
    <function-type size-in-bits='64' id='3252f670'>
      <parameter type-id='07af3e4a'/>
      <return type-id='5c57a31b'/>
    </function-type>
    <function-type size-in-bits='64' id='57511e97'>
      <parameter type-id='02e52bd2'/>
      <return type-id='d2e92f63'/>
    </function-type>
    <function-type size-in-bits='64' id='e069baa2'>
      <parameter type-id='02e52bd2'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='7cffc8b8'/>
    </function-type>
    <function-type size-in-bits='64' id='98ad0a75'>
      <parameter type-id='bf07b7a5'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='7cffc8b8'/>
    </function-type>
    <function-type size-in-bits='64' id='e7fcb43f'>
      <parameter type-id='92ba2aa9'/>
      <parameter type-id='78c01427'/>
      <return type-id='ee21e71c'/>
    </function-type>
    <function-type size-in-bits='64' id='b450b3ec'>
      <parameter type-id='c6203973'/>
      <parameter type-id='80f4b756'/>
      <return type-id='a0eb0f08'/>
    </function-type>
    <function-type size-in-bits='64' id='7d0081f4'>
      <parameter type-id='c6203973'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='a0eb0f08'/>
      <parameter type-id='a0eb0f08'/>
      <return type-id='a0eb0f08'/>
    </function-type>
    <function-type size-in-bits='64' id='a822568a'>
      <parameter type-id='3f657ce7'/>
      <parameter type-id='cc5c97ed'/>
      <return type-id='f3bdd279'/>
    </function-type>
    <function-type size-in-bits='64' id='d29d64a1'>
      <parameter type-id='3f657ce7'/>
      <parameter type-id='e50de3e8'/>
      <return type-id='f3bdd279'/>
    </function-type>
    <function-type size-in-bits='64' id='dc29b400'>
      <parameter type-id='92ba2aa9'/>
      <parameter type-id='5c57a31b'/>
      <return type-id='6413d7f4'/>
    </function-type>
    <function-type size-in-bits='64' id='4ae885c7'>
      <parameter type-id='c6203973'/>
      <parameter type-id='80f4b756'/>
      <return type-id='a6c45d85'/>
    </function-type>
    <function-type size-in-bits='64' id='04e2ff27'>
      <parameter type-id='c6203973'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='a6c45d85'/>
      <parameter type-id='a6c45d85'/>
      <return type-id='a6c45d85'/>
    </function-type>
    <function-type size-in-bits='64' id='f7e66d0c'>
      <return type-id='608eb489'/>
    </function-type>
    <function-type size-in-bits='64' id='228e1965'>
      <parameter type-id='80f4b756'/>
      <return type-id='608eb489'/>
    </function-type>
    <function-type size-in-bits='64' id='231c975a'>
      <parameter type-id='80f4b756'/>
      <parameter type-id='e1683dfa'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='608eb489'/>
    </function-type>
    <function-type size-in-bits='64' id='9ea97df3'>
      <parameter type-id='505bed1a'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='608eb489'/>
    </function-type>
    <function-type size-in-bits='64' id='d49717ad'>
      <parameter type-id='bf98fb64'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='608eb489'/>
    </function-type>
    <function-type size-in-bits='64' id='93d323e8'>
      <parameter type-id='608eb489'/>
      <return type-id='608eb489'/>
    </function-type>
    <function-type size-in-bits='64' id='16d34b80'>
      <parameter type-id='608eb489'/>
      <parameter type-id='608eb489'/>
      <return type-id='608eb489'/>
    </function-type>
    <function-type size-in-bits='64' id='da661196'>
      <parameter type-id='bf07b7a5'/>
      <return type-id='c6203973'/>
    </function-type>
    <function-type size-in-bits='64' id='fbf1fde0'>
      <parameter type-id='80f4b756'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='cdea4926'/>
      <return type-id='78969547'/>
    </function-type>
    <function-type size-in-bits='64' id='13eb07bc'>
      <return type-id='92ba2aa9'/>
    </function-type>
    <function-type size-in-bits='64' id='56f30f11'>
      <parameter type-id='80f4b756'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='cdea4926'/>
      <return type-id='537f210a'/>
    </function-type>
    <function-type size-in-bits='64' id='cdd74464'>
      <parameter type-id='80f4b756'/>
      <parameter type-id='1971eb54'/>
      <parameter type-id='cdea4926'/>
      <return type-id='07af3e4a'/>
    </function-type>
    <function-type size-in-bits='64' id='93a5bc36'>
      <parameter type-id='fec5d432'/>
      <parameter type-id='7a07648d'/>
      <return type-id='3f657ce7'/>
    </function-type>
    <function-type size-in-bits='64' id='6eb85ba2'>
      <parameter type-id='c6203973'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='6ee3d42e'/>
      <parameter type-id='7a07648d'/>
      <return type-id='3f657ce7'/>
    </function-type>
    <function-type size-in-bits='64' id='c9c00baf'>
      <parameter type-id='c6203973'/>
      <parameter type-id='80f4b756'/>
      <return type-id='40e6ec25'/>
    </function-type>
    <function-type size-in-bits='64' id='7a57db31'>
      <parameter type-id='80f4b756'/>
      <return type-id='f56266dd'/>
    </function-type>
    <function-type size-in-bits='64' id='5431bfbd'>
      <parameter type-id='02e52bd2'/>
      <return type-id='f56266dd'/>
    </function-type>
    <function-type size-in-bits='64' id='66a8618a'>
      <parameter type-id='d2e92f63'/>
      <return type-id='f56266dd'/>
    </function-type>
    <function-type size-in-bits='64' id='509699f0'>
      <parameter type-id='5143bc07'/>
      <parameter type-id='02e52bd2'/>
      <return type-id='7cba44a4'/>
    </function-type>
    <function-type size-in-bits='64' id='f6eeb718'>
      <parameter type-id='c6203973'/>
      <parameter type-id='5143bc07'/>
      <parameter type-id='02e52bd2'/>
      <return type-id='7cba44a4'/>
    </function-type>
    <function-type size-in-bits='64' id='afbe5b5d'>
      <parameter type-id='c894953d'/>
      <parameter type-id='c894953d'/>
      <return type-id='6ee3d42e'/>
    </function-type>
    <function-type size-in-bits='64' id='c7c4ac17'>
      <parameter type-id='80f4b756'/>
      <parameter type-id='6ee3d42e'/>
      <return type-id='6ee3d42e'/>
    </function-type>
    <function-type size-in-bits='64' id='04fc74c4'>
      <parameter type-id='7b616570'/>
      <parameter type-id='608eb489'/>
      <return type-id='6ee3d42e'/>
    </function-type>
    <function-type size-in-bits='64' id='e6c57888'>
      <parameter type-id='b8698520'/>
      <return type-id='6ee3d42e'/>
    </function-type>
    <function-type size-in-bits='64' id='c913b5ee'>
      <parameter type-id='b8698520'/>
      <parameter type-id='8e987933'/>
      <return type-id='6ee3d42e'/>
    </function-type>
    <function-type size-in-bits='64' id='4f0d1c31'>
      <parameter type-id='608eb489'/>
      <return type-id='6ee3d42e'/>
    </function-type>
    <function-type size-in-bits='64' id='9b35e7a3'>
      <parameter type-id='608eb489'/>
      <parameter type-id='608eb489'/>
      <parameter type-id='c9f8a015'/>
      <return type-id='6ee3d42e'/>
    </function-type>
    <function-type size-in-bits='64' id='5662202a'>
      <parameter type-id='608eb489'/>
      <parameter type-id='6ee3d42e'/>
      <return type-id='6ee3d42e'/>
    </function-type>
    <function-type size-in-bits='64' id='3991aaff'>
      <parameter type-id='aa813ad1'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='555fec17'/>
      <return type-id='6ee3d42e'/>
    </function-type>
    <function-type size-in-bits='64' id='470e685e'>
      <parameter type-id='6ee3d42e'/>
      <return type-id='6ee3d42e'/>
    </function-type>
    <function-type size-in-bits='64' id='83d45b87'>
      <parameter type-id='6ee3d42e'/>
      <parameter type-id='6ee3d42e'/>
      <return type-id='6ee3d42e'/>
    </function-type>
    <function-type size-in-bits='64' id='d59a3010'>
      <parameter type-id='9c313c2d'/>
      <parameter type-id='414446f1'/>
      <parameter type-id='6ee3d42e'/>
      <return type-id='6ee3d42e'/>
    </function-type>
    <function-type size-in-bits='64' id='c41dbe8f'>
      <parameter type-id='9c313c2d'/>
      <parameter type-id='608eb489'/>
      <return type-id='6ee3d42e'/>
    </function-type>
    <function-type size-in-bits='64' id='d2ab06ac'>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='6ee3d42e'/>
      <return type-id='6ee3d42e'/>
    </function-type>
    <function-type size-in-bits='64' id='6702773c'>
      <parameter type-id='60758c12'/>
      <return type-id='bdb53986'/>
    </function-type>
    <function-type size-in-bits='64' id='460bfb9c'>
      <parameter type-id='78969547'/>
      <parameter type-id='80f4b756'/>
      <return type-id='bdb53986'/>
    </function-type>
    <function-type size-in-bits='64' id='8a2c5c87'>
      <parameter type-id='78969547'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='a160fc68'/>
      <return type-id='bdb53986'/>
    </function-type>
    <function-type size-in-bits='64' id='156e5176'>
      <parameter type-id='80f4b756'/>
      <parameter type-id='5143bc07'/>
      <parameter type-id='cdea4926'/>
      <return type-id='788fe19b'/>
    </function-type>
    <function-type size-in-bits='64' id='3e8af794'>
      <parameter type-id='80f4b756'/>
      <parameter type-id='5143bc07'/>
      <parameter type-id='f56266dd'/>
      <parameter type-id='cdea4926'/>
      <return type-id='788fe19b'/>
    </function-type>
    <function-type size-in-bits='64' id='50e1353a'>
      <parameter type-id='80f4b756'/>
      <parameter type-id='ac845b6f'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='cdea4926'/>
      <return type-id='788fe19b'/>
    </function-type>
    <function-type size-in-bits='64' id='6f2ed500'>
      <parameter type-id='78969547'/>
      <return type-id='788fe19b'/>
    </function-type>
    <function-type size-in-bits='64' id='3c6e398f'>
      <parameter type-id='537f210a'/>
      <return type-id='788fe19b'/>
    </function-type>
    <function-type size-in-bits='64' id='3bd4708b'>
      <parameter type-id='07af3e4a'/>
      <return type-id='788fe19b'/>
    </function-type>
    <function-type size-in-bits='64' id='fe306d06'>
      <parameter type-id='c6203973'/>
      <parameter type-id='daab4f67'/>
      <return type-id='daab4f67'/>
    </function-type>
    <function-type size-in-bits='64' id='15009113'>
      <parameter type-id='f02fc15a'/>
      <parameter type-id='80f4b756'/>
      <return type-id='9da381c4'/>
    </function-type>
    <function-type size-in-bits='64' id='ca4c4ce5'>
      <parameter type-id='bf07b7a5'/>
      <return type-id='95e97e5e'/>
    </function-type>
    <function-type size-in-bits='64' id='ca4c4ce6'>
      <parameter type-id='bf07b7a5'/>
      <return type-id='9da381c4'/>
    </function-type>
    <function-type size-in-bits='64' id='f5ed98c6'>
      <parameter type-id='bf07b7a5'/>
      <parameter type-id='95e97e5e'/>
      <return type-id='9da381c4'/>
    </function-type>
    <function-type size-in-bits='64' id='aaad35e1'>
      <parameter type-id='9f7200cf'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='95e97e5e'/>
    </function-type>
    <function-type size-in-bits='64' id='69d25390'>
      <parameter type-id='c6203973'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='9da381c4'/>
      <return type-id='9da381c4'/>
    </function-type>
    <function-type size-in-bits='64' id='d79cc144'>
      <parameter type-id='f56266dd'/>
      <parameter type-id='80f4b756'/>
      <return type-id='95e97e5e'/>
    </function-type>
    <function-type size-in-bits='64' id='4a129bc7'>
      <parameter type-id='7cba44a4'/>
      <parameter type-id='80f4b756'/>
      <return type-id='95e97e5e'/>
    </function-type>
    <function-type size-in-bits='64' id='ab95d3de'>
      <parameter type-id='788fe19b'/>
      <parameter type-id='95e97e5e'/>
      <parameter type-id='9b23c9ad'/>
      <return type-id='95e97e5e'/>
    </function-type>
    <function-type size-in-bits='64' id='5894464a'>
      <parameter type-id='95e97e5e'/>
      <parameter type-id='9b23c9ad'/>
      <return type-id='95e97e5e'/>
    </function-type>
    <function-type size-in-bits='64' id='e2c5c7c8'>
      <parameter type-id='c6203973'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='78c01427'/>
      <return type-id='ae3e8ca6'/>
    </function-type>
    <function-type size-in-bits='64' id='bde33749'>
      <parameter type-id='eb918a8c'/>
      <return type-id='b59d7dce'/>
    </function-type>
    <function-type size-in-bits='64' id='abb3a00b'>
      <parameter type-id='74a64826'/>
      <return type-id='9c313c2d'/>
    </function-type>
    <function-type size-in-bits='64' id='cb2b9c6b'>
      <parameter type-id='a86f9492'/>
      <return type-id='b59d7dce'/>
    </function-type>
    <function-type size-in-bits='64' id='f6514937'>
      <parameter type-id='02e52bd2'/>
      <return type-id='b59d7dce'/>
    </function-type>
    <function-type size-in-bits='64' id='429f3c0e'>
      <parameter type-id='bf07b7a5'/>
      <return type-id='b59d7dce'/>
    </function-type>
    <function-type size-in-bits='64' id='530a6630'>
      <parameter type-id='472be7a3'/>
      <return type-id='b59d7dce'/>
    </function-type>
    <function-type size-in-bits='64' id='fc5b5714'>
      <parameter type-id='c6203973'/>
      <parameter type-id='26a90f95'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='b59d7dce'/>
    </function-type>
    <function-type size-in-bits='64' id='6876b9dd'>
      <parameter type-id='c6203973'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='cd121f37'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='05376af7'/>
    </function-type>
    <function-type size-in-bits='64' id='88cf48ea'>
      <parameter type-id='c6203973'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='7408d286'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='a0eb0f08'/>
      <parameter type-id='a0eb0f08'/>
      <return type-id='b59d7dce'/>
    </function-type>
    <function-type size-in-bits='64' id='63c21b2e'>
      <parameter type-id='c6203973'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='13956559'/>
      <parameter type-id='a6798dcc'/>
      <return type-id='b59d7dce'/>
    </function-type>
    <function-type size-in-bits='64' id='c90b31e5'>
      <parameter type-id='c6203973'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='9c313c2d'/>
      <parameter type-id='9c313c2d'/>
      <return type-id='9c313c2d'/>
    </function-type>
    <function-type size-in-bits='64' id='065a1e19'>
      <parameter type-id='c6203973'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='9da381c4'/>
      <return type-id='b59d7dce'/>
    </function-type>
    <function-type size-in-bits='64' id='f50135fb'>
      <parameter type-id='c6203973'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='9c313c2d'/>
      <parameter type-id='9c313c2d'/>
      <return type-id='b59d7dce'/>
    </function-type>
    <function-type size-in-bits='64' id='d97da5fc'>
      <parameter type-id='92ba2aa9'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='b59d7dce'/>
    </function-type>
    <function-type size-in-bits='64' id='4e9422c4'>
      <parameter type-id='92ba2aa9'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='9c313c2d'/>
      <parameter type-id='9c313c2d'/>
      <return type-id='b59d7dce'/>
    </function-type>
    <function-type size-in-bits='64' id='66c132d2'>
      <parameter type-id='7cba44a4'/>
      <parameter type-id='80f4b756'/>
      <return type-id='b59d7dce'/>
    </function-type>
    <function-type size-in-bits='64' id='0cfe0a60'>
      <parameter type-id='7cba44a4'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='b59d7dce'/>
    </function-type>
    <function-type size-in-bits='64' id='a31bf741'>
      <parameter type-id='7cba44a4'/>
      <parameter type-id='9c313c2d'/>
      <parameter type-id='9c313c2d'/>
      <return type-id='9c313c2d'/>
    </function-type>
    <function-type size-in-bits='64' id='bc750c92'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='9c313c2d'/>
    </function-type>
    <function-type size-in-bits='64' id='ee076206'>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='60455b90'>
      <parameter type-id='822cd80b'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='c894953d'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='e8246852'>
      <parameter type-id='822cd80b'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='be54bd60'>
      <parameter type-id='822cd80b'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='b77bdc37'>
      <parameter type-id='80f4b756'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='bc61beb8'>
      <parameter type-id='80f4b756'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='6856999a'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='d5476c05'>
      <parameter type-id='80f4b756'/>
      <parameter type-id='95e97e5e'/>
      <parameter type-id='80f4b756'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='e8ab7875'>
      <parameter type-id='dc7f9734'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='81823bb3'>
      <parameter type-id='02e52bd2'/>
      <parameter type-id='822cd80b'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='e182be2a'>
      <parameter type-id='02e52bd2'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='822cd80b'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='825137e0'>
      <parameter type-id='3549af97'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='6bee97ac'>
      <parameter type-id='bf07b7a5'/>
      <parameter type-id='822cd80b'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='b611ff96'>
      <parameter type-id='608eb489'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='8247b8fc'>
      <parameter type-id='c6203973'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='a6c89489'>
      <parameter type-id='c6203973'/>
      <parameter type-id='80f4b756'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='359cbc59'>
      <parameter type-id='c6203973'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='c894953d'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='80366a02'>
      <parameter type-id='c6203973'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='80f4b756'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='566f71d6'>
      <parameter type-id='c6203973'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='80f4b756'/>
      <parameter is-variadic='yes'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='e85acc3f'>
      <parameter type-id='c6203973'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='95e97e5e'/>
      <parameter type-id='80f4b756'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='0c32bf3d'>
      <parameter type-id='c6203973'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='95e97e5e'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='80f4b756'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='7073869f'>
      <parameter type-id='c6203973'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='95e97e5e'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='e4fd26ed'/>
      <parameter type-id='9c313c2d'/>
      <parameter type-id='a0eb0f09'/>
      <parameter type-id='e4fd26ed'/>
      <parameter type-id='9c313c2d'/>
      <parameter type-id='a0eb0f09'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='672519c1'>
      <parameter type-id='c6203973'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='95e97e5e'/>
      <parameter type-id='80f4b756'/>
      <parameter is-variadic='yes'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='d7e47f8d'>
      <parameter type-id='c6203973'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='95e97e5e'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='397cda4b'>
      <parameter type-id='c6203973'/>
      <parameter type-id='80f4b756'/>
      <parameter is-variadic='yes'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='35257027'>
      <parameter type-id='c6203973'/>
      <parameter type-id='a0eb0f08'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='d39a2da9'>
      <parameter type-id='c6203973'/>
      <parameter type-id='537f210a'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='ced23c3b'>
      <parameter type-id='c6203973'/>
      <parameter type-id='7cba44a4'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='7a4578a8'>
      <parameter type-id='c6203973'/>
      <parameter type-id='7cba44a4'/>
      <parameter type-id='7cffc8b8'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='ce3e0d76'>
      <parameter type-id='c6203973'/>
      <parameter type-id='daab4f67'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='9363ceac'>
      <parameter type-id='c6203973'/>
      <parameter type-id='05376af7'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='2e875ad5'>
      <parameter type-id='c6203973'/>
      <parameter type-id='b7f9d8e6'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='3ad4dd8e'>
      <parameter type-id='c6203973'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='e6b92ec1'>
      <parameter type-id='c6203973'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='200df3a0'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='35dd7d00'>
      <parameter type-id='c6203973'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='cd814dfa'>
      <parameter type-id='c6203973'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='1e48f218'>
      <parameter type-id='78969547'/>
      <parameter type-id='c894953d'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='1976f5a1'>
      <parameter type-id='78969547'/>
      <parameter type-id='80f4b756'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='0f06b28c'>
      <parameter type-id='78969547'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='8f92235e'/>
      <parameter type-id='13956559'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='019b0693'>
      <parameter type-id='78969547'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='25175515'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='8e99c29e'>
      <parameter type-id='78969547'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='1e6daf2a'/>
      <parameter type-id='25175515'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='74b1ac32'>
      <parameter type-id='78969547'/>
      <parameter type-id='25175515'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='33bac126'>
      <parameter type-id='92ba2aa9'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='7e9da258'>
      <parameter type-id='92ba2aa9'/>
      <parameter type-id='822cd80b'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='45731be0'>
      <parameter type-id='92ba2aa9'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='cfdd0a9f'>
      <parameter type-id='537f210a'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='25175515'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='cdea4926'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='548ebd12'>
      <parameter type-id='537f210a'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='1e6daf2a'/>
      <parameter type-id='25175515'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='cdea4926'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='b72e6225'>
      <parameter type-id='537f210a'/>
      <parameter type-id='25175515'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='5d4847a7'>
      <parameter type-id='07af3e4a'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='393deb97'/>
      <parameter type-id='cdea4926'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='75e8e8d5'>
      <parameter type-id='07af3e4a'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='418f59fb'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='cdea4926'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='7b09ca2c'>
      <parameter type-id='3f657ce7'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='6b97bfda'>
      <parameter type-id='40e6ec25'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='7c253b04'>
      <parameter type-id='40e6ec25'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='214f776c'>
      <parameter type-id='e374dd19'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='9da381c4'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='0b9d62a8'>
      <parameter type-id='e374dd19'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='48368ee6'>
      <parameter type-id='f56266dd'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='b8402820'>
      <parameter type-id='f56266dd'/>
      <parameter type-id='9c313c2d'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='69d5a285'>
      <parameter type-id='f56266dd'/>
      <parameter type-id='9c313c2d'/>
      <parameter type-id='80f4b756'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='0e94cc2d'>
      <parameter type-id='f56266dd'/>
      <parameter type-id='9c313c2d'/>
      <parameter type-id='95e97e5e'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='75ada20e'>
      <parameter type-id='f56266dd'/>
      <parameter type-id='9c313c2d'/>
      <parameter type-id='95e97e5e'/>
      <parameter type-id='95e97e5e'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='75ada20f'>
      <parameter type-id='f56266dd'/>
      <parameter type-id='9c313c2d'/>
      <parameter type-id='95e97e5e'/>
      <parameter type-id='9da381c4'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='e3353dbf'>
      <parameter type-id='f56266dd'/>
      <parameter type-id='9c313c2d'/>
      <parameter type-id='95e97e5e'/>
      <parameter type-id='95e97e5e'/>
      <parameter type-id='c7ff853a'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='5ac6f1ab'>
      <parameter type-id='f56266dd'/>
      <parameter type-id='9c313c2d'/>
      <parameter type-id='95e97e5e'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='fbf7bb75'>
      <parameter type-id='7cba44a4'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='19e73ba6'>
      <parameter type-id='7cba44a4'/>
      <parameter type-id='80f4b756'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='3c29282d'>
      <parameter type-id='7cba44a4'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='1c461260'>
      <parameter type-id='7cba44a4'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='9c313c2d'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='7e64a0ec'>
      <parameter type-id='7cba44a4'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='4c099bca'>
      <parameter type-id='7cba44a4'/>
      <parameter type-id='80f4b756'/>
      <parameter is-variadic='yes'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='14b002f6'>
      <parameter type-id='7cba44a4'/>
      <parameter type-id='95e97e5e'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='6f2eacdf'>
      <parameter type-id='7cba44a4'/>
      <parameter type-id='9c313c2d'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='9d0d4d8d'>
      <parameter type-id='7cba44a4'/>
      <parameter type-id='9c313c2d'/>
      <parameter type-id='9c313c2d'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='b729dc61'>
      <parameter type-id='7cba44a4'/>
      <parameter type-id='9c313c2d'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='4abdc021'>
      <parameter type-id='7cba44a4'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='39b4d462'>
      <parameter type-id='7cba44a4'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='95e97e5e'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='2e1d4f12'>
      <parameter type-id='7cba44a4'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='95e97e5e'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='84a22de3'>
      <parameter type-id='7cba44a4'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='9c313c2d'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='46d4c36a'>
      <parameter type-id='7cba44a4'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='9c313c2d'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='5863a5e3'>
      <parameter type-id='6ee3d42e'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='3758b0b3'>
      <parameter type-id='bdb53986'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='8f92235e'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='e180a13a'>
      <parameter type-id='bdb53986'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='8f92235e'/>
      <parameter type-id='13956559'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='2d2ee054'>
      <parameter type-id='bdb53986'/>
      <parameter type-id='1e6daf2a'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='200799c0'>
      <parameter type-id='788fe19b'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='c5c76c9c'>
      <parameter type-id='eaa32e2f'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='894fb0da'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='c894953d'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='768e702c'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='13956559'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='99fcaa36'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='6cb6577b'/>
      <parameter type-id='6cb6577b'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='92720777'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='200df3a0'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='296061b3'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='505bed1a'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='cf745527'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='e50de3e8'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='1a81754c'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='36a85541'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='1a81754d'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='9c313c2d'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='c039af2e'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='d3554da0'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='2f742aa7'>
      <parameter type-id='eb918a8c'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='eaa32e2f'/>
    </function-type>
    <function-type size-in-bits='64' id='6967888d'>
      <parameter type-id='a86f9492'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='eaa32e2f'/>
    </function-type>
    <function-type size-in-bits='64' id='aa01517a'>
      <parameter type-id='bf07b7a5'/>
      <return type-id='eaa32e2f'/>
    </function-type>
    <function-type size-in-bits='64' id='32ef97af'>
      <parameter type-id='bf07b7a5'/>
      <parameter type-id='95e97e5e'/>
      <return type-id='eaa32e2f'/>
    </function-type>
    <function-type size-in-bits='64' id='ef66b9d4'>
      <parameter type-id='c6203973'/>
      <parameter type-id='db3fb443'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='eaa32e2f'/>
    </function-type>
    <function-type size-in-bits='64' id='44f617ea'>
      <parameter type-id='c6203973'/>
      <parameter type-id='05376af7'/>
      <return type-id='eaa32e2f'/>
    </function-type>
    <function-type size-in-bits='64' id='44f617eb'>
      <parameter type-id='c6203973'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='eaa32e2f'/>
    </function-type>
    <function-type size-in-bits='64' id='c377d3e2'>
      <parameter type-id='40e6ec25'/>
      <return type-id='eaa32e2f'/>
    </function-type>
    <function-type size-in-bits='64' id='a0af0b97'>
      <parameter type-id='40e6ec25'/>
      <parameter type-id='e1683dfa'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='eaa32e2f'/>
    </function-type>
    <function-type size-in-bits='64' id='f0bbe1c7'>
      <parameter type-id='7cba44a4'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='eaa32e2f'/>
    </function-type>
    <function-type size-in-bits='64' id='b9236e3b'>
      <parameter type-id='7cba44a4'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='eaa32e2f'/>
    </function-type>
  </abi-instr>
</abi-corpus>
