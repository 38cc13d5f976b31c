#!/bin/sh
# launch.sh RANKS PROGRAM [ARGUMENT]... runs it on this machine, however few cores that has. Open MPI
# reads these settings, and other launchers need none.
export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_rmaps_base_oversubscribe=1
export PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe OMPI_MCA_hwloc_base_binding_policy=none
export OMPI_MCA_pml=ob1 OMPI_MCA_btl=^openib,ofi OMPI_MCA_orte_execute_quiet=1
export OMPI_MCA_odls_base_sigkill_timeout=0 HWLOC_COMPONENTS=-opencl
# Open MPI keeps some memory for good, and takes two of its own locks in either order.
export ASAN_OPTIONS=detect_leaks=0 TSAN_OPTIONS=detect_deadlocks=0
exec mpirun -n "$@"
