# A toolchain file for 64-bit Windows, with Debian's gcc-mingw-w64-x86-64-win32.
set(CMAKE_SYSTEM_NAME Windows)
set(CMAKE_SYSTEM_PROCESSOR x86_64)
set(CMAKE_C_COMPILER x86_64-w64-mingw32-gcc)

# Where Debian puts its libraries for Windows. zlib is linked in, so that burin.exe stands alone.
list(APPEND CMAKE_SYSTEM_PREFIX_PATH /usr/x86_64-w64-mingw32)
set(ZLIB_USE_STATIC_LIBS ON)
