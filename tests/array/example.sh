#!/bin/sh
# The example prints the same on a device as on the workers. PoCL's compiler leaks.
set -eu
on_workers=$(doc/examples/many_points cpu)
on_device=$(LSAN_OPTIONS=detect_leaks=0 doc/examples/many_points opencl)
[ -n "$on_workers" ]
[ "$on_device" = "$on_workers" ]
