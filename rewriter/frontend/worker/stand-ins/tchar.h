/* Stands in for the Windows header, as in a build with narrow characters. */
#pragma once

#define _T(text) text
#define TEXT(text) text

typedef char TCHAR, _TCHAR, *LPTSTR;
typedef const char *LPCTSTR;
