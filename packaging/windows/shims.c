/* What Windows 10 has and Wine 8 lacks. These go into Wine's system folder, never into the
   application. Each is built as a DLL of its own, chosen by its name. */

#include <stddef.h>

#define EXPORT __declspec(dllexport)

#ifdef SHIM_bcryptprimitives
/* Rust's standard library takes its random numbers from here. */
__declspec(dllimport) unsigned char SystemFunction036(void *buffer, unsigned long length);

EXPORT int ProcessPrng(void *buffer, size_t length) { return SystemFunction036(buffer, length); }
#endif

#ifdef SHIM_mscms
/* Wine aborts when Qt asks for the screen's colour profile. With these, the screen has none. */
EXPORT void *OpenColorProfileW(void) { return NULL; }
EXPORT void *WcsCreateIccProfile(void) { return NULL; }
EXPORT int GetColorProfileFromHandle(void) { return 0; }
EXPORT int CloseColorProfile(void) { return 0; }
#endif
