/* Ends with 0 if Mesa's OpenCL driver can pass off its software renderer as a GPU. */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <stdlib.h>

int main(void)
{
    setenv("OCL_ICD_VENDORS", "rusticl.icd", 1);
    setenv("RUSTICL_ENABLE", "llvmpipe", 1);
    setenv("RUSTICL_DEVICE_TYPE", "gpu", 1);
    cl_platform_id platform;
    cl_device_id device;
    return clGetPlatformIDs(1, &platform, NULL) != CL_SUCCESS ||
           clGetDeviceIDs(platform, CL_DEVICE_TYPE_GPU, 1, &device, NULL) != CL_SUCCESS ||
           !clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
}
