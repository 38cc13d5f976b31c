/* OpenCL's library is opened when a device is first asked for, so that a program that wants none
 * neither needs nor loads it. Its functions keep their names. */
#ifndef MAY_DEVICE_LOADER_H
#define MAY_DEVICE_LOADER_H

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <stdbool.h>

/* clang-format off */
#define MAY_OPENCL_FUNCTIONS(F)                                                                    \
    F(BuildProgram) F(CreateBuffer) F(CreateCommandQueue) F(CreateContext) F(CreateKernel)         \
    F(CreateProgramWithSource) F(EnqueueMapBuffer) F(EnqueueMarkerWithWaitList)                    \
    F(EnqueueNDRangeKernel) F(EnqueueReadBuffer) F(EnqueueUnmapMemObject) F(EnqueueWriteBuffer)    \
    F(Finish) F(Flush) F(GetDeviceIDs) F(GetDeviceInfo) F(GetEventInfo) F(GetPlatformIDs)          \
    F(GetPlatformInfo) F(GetProgramBuildInfo) F(ReleaseCommandQueue) F(ReleaseContext)             \
    F(ReleaseEvent) F(ReleaseKernel) F(ReleaseMemObject) F(ReleaseProgram) F(SetKernelArg)         \
    F(WaitForEvents)
/* clang-format on */

#define MAY_OPENCL_FIELD(name) __typeof__(cl##name) *(name);
typedef struct {
    MAY_OPENCL_FUNCTIONS(MAY_OPENCL_FIELD)
} may_opencl_t;
extern may_opencl_t may_opencl;

/* Whether the library is there. One thread at a time asks. */
bool may_opencl_load(void);

#define clBuildProgram may_opencl.BuildProgram
#define clCreateBuffer may_opencl.CreateBuffer
#define clCreateCommandQueue may_opencl.CreateCommandQueue
#define clCreateContext may_opencl.CreateContext
#define clCreateKernel may_opencl.CreateKernel
#define clCreateProgramWithSource may_opencl.CreateProgramWithSource
#define clEnqueueMapBuffer may_opencl.EnqueueMapBuffer
#define clEnqueueMarkerWithWaitList may_opencl.EnqueueMarkerWithWaitList
#define clEnqueueNDRangeKernel may_opencl.EnqueueNDRangeKernel
#define clEnqueueReadBuffer may_opencl.EnqueueReadBuffer
#define clEnqueueUnmapMemObject may_opencl.EnqueueUnmapMemObject
#define clEnqueueWriteBuffer may_opencl.EnqueueWriteBuffer
#define clFinish may_opencl.Finish
#define clFlush may_opencl.Flush
#define clGetDeviceIDs may_opencl.GetDeviceIDs
#define clGetDeviceInfo may_opencl.GetDeviceInfo
#define clGetEventInfo may_opencl.GetEventInfo
#define clGetPlatformIDs may_opencl.GetPlatformIDs
#define clGetPlatformInfo may_opencl.GetPlatformInfo
#define clGetProgramBuildInfo may_opencl.GetProgramBuildInfo
#define clReleaseCommandQueue may_opencl.ReleaseCommandQueue
#define clReleaseContext may_opencl.ReleaseContext
#define clReleaseEvent may_opencl.ReleaseEvent
#define clReleaseKernel may_opencl.ReleaseKernel
#define clReleaseMemObject may_opencl.ReleaseMemObject
#define clReleaseProgram may_opencl.ReleaseProgram
#define clSetKernelArg may_opencl.SetKernelArg
#define clWaitForEvents may_opencl.WaitForEvents

#endif
