---
version:         '1.73'
kernels:
  - name:            __sycl_kernel_single_row_wide_move
    user_attributes:
      intel_reqd_sub_group_size: 32
      intel_reqd_workgroup_walk_order: [ 0, 1, 2 ]
    execution_env:
      grf_count:       128
      has_4gb_buffers: true
      has_dpas:        true
      has_no_stateless_write: true
      offset_to_skip_per_thread_data_load: 256
      simd_size:       32
      subgroup_independent_forward_progress: true
      eu_thread_count: 8
    payload_arguments:
      - arg_type:        enqueued_local_size
        offset:          0
        size:            12
      - arg_type:        arg_bypointer
        offset:          16
        size:            8
        arg_index:       0
        addrmode:        stateless
        addrspace:       global
        access_type:     readwrite
      - arg_type:        arg_bypointer
        offset:          24
        size:            8
        arg_index:       1
        addrmode:        stateless
        addrspace:       global
        access_type:     readwrite
      - arg_type:        local_size
        offset:          32
        size:            12
    per_thread_payload_arguments:
      - arg_type:        local_id
        offset:          0
        size:            192
kernels_misc_info:
  - name:            __sycl_kernel_single_row_wide_move
    args_info:
      - index:           0
        address_qualifier: __global
        access_qualifier: NONE
        type_name:       'char*;8'
        type_qualifiers: NONE
      - index:           1
        address_qualifier: __global
        access_qualifier: NONE
        type_name:       'char*;8'
        type_qualifiers: NONE
...
