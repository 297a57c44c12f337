"""Owner-only access and named mutexes, which Python's own Windows modules do not offer."""

import ctypes
import msvcrt
import os
import sys
from collections.abc import Callable
from ctypes import byref, c_void_p, wintypes
from functools import cache

assert sys.platform == "win32"

_advapi = ctypes.WinDLL("advapi32", use_last_error=True)
_kernel = ctypes.WinDLL("kernel32", use_last_error=True)
_kernel.GetCurrentProcess.restype = _kernel.CreateMutexW.restype = _kernel.CreateFileW.restype = wintypes.HANDLE

_TOKEN_QUERY = 0x8
_TOKEN_USER = 1
_GENERIC_WRITE = 0x40000000
_CREATE_NEW = 1
_ERROR_ALREADY_EXISTS = 183


class _SecurityAttributes(ctypes.Structure):
    _fields_ = (("length", wintypes.DWORD), ("descriptor", c_void_p), ("inherit", wintypes.BOOL))


def _check(result: int) -> int:
    if not result:
        raise ctypes.WinError(ctypes.get_last_error())
    return result


def user_sid() -> str:
    """Returns the security identifier of this process's user."""
    token, size, text = wintypes.HANDLE(), wintypes.DWORD(), wintypes.LPWSTR()
    user = ctypes.create_string_buffer(256)
    _check(_advapi.OpenProcessToken(wintypes.HANDLE(_kernel.GetCurrentProcess()), _TOKEN_QUERY, byref(token)))
    try:
        _check(_advapi.GetTokenInformation(token, _TOKEN_USER, user, len(user), byref(size)))
    finally:
        _kernel.CloseHandle(token)
    _check(_advapi.ConvertSidToStringSidW(c_void_p.from_buffer(user), byref(text)))
    sid = str(text.value)
    _kernel.LocalFree(text)
    return sid


@cache
def _owner_only() -> _SecurityAttributes:
    descriptor = c_void_p()
    rule = f"D:P(A;;GA;;;{user_sid()})"
    _check(_advapi.ConvertStringSecurityDescriptorToSecurityDescriptorW(rule, 1, byref(descriptor), None))
    return _SecurityAttributes(ctypes.sizeof(_SecurityAttributes), descriptor, False)


def owner_only_attributes() -> int:
    """Returns the address of a SECURITY_ATTRIBUTES that admits this user and nobody else."""
    return ctypes.addressof(_owner_only())


def create_private_file(path: str) -> int:
    """Creates a file for this user alone, and returns its descriptor.

    Restricting it afterwards would not shut out someone who had opened it by then.
    """
    handle = _kernel.CreateFileW(path, _GENERIC_WRITE, 0, byref(_owner_only()), _CREATE_NEW, 0, None)
    _check(handle != wintypes.HANDLE(-1).value)
    return msvcrt.open_osfhandle(handle, os.O_WRONLY | os.O_NOINHERIT)


def create_mutex(name: str) -> Callable[[], object] | None:
    """Creates a named mutex and returns the function that ends it, or None if the name is taken."""
    handle = wintypes.HANDLE(_check(_kernel.CreateMutexW(byref(_owner_only()), False, name)))
    if ctypes.get_last_error() == _ERROR_ALREADY_EXISTS:
        _kernel.CloseHandle(handle)
        return None
    return lambda: _kernel.CloseHandle(handle)
