// What Microsoft's start-up library gives a program, for linking on a machine that lacks it.
#include <windows.h>

int main(int, char **);

// Rust reads the arguments from Windows itself.
void mainCRTStartup(void) { ExitProcess(main(0, 0)); }

int _fltused;
// Panics name this table, but never call through it.
void *type_info[2] __asm__("\"??_7type_info@@6B@\"");
// The linker sorts each group of sections by name, so these pairs enclose the thread-local data and its callbacks.
__attribute__((section(".tls"))) char tls_start = 0;
__attribute__((section(".tls$ZZZ"))) char tls_end = 0;
__attribute__((section(".CRT$XLA"))) const PIMAGE_TLS_CALLBACK before_callbacks = 0;
__attribute__((section(".CRT$XLZ"))) const PIMAGE_TLS_CALLBACK after_callbacks = 0;
ULONG _tls_index;
const IMAGE_TLS_DIRECTORY _tls_used = {
    (ULONG_PTR)&tls_start, (ULONG_PTR)&tls_end, (ULONG_PTR)&_tls_index, (ULONG_PTR)(&before_callbacks + 1),
};
