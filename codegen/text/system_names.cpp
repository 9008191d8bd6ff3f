// The names that a predictor must leave to the C library.

#include <string>

#include "codegen/text/identifiers.hpp"

namespace sapwood::codegen {
namespace {

/// Each also comes with an f and an l at its end.
constexpr std::string_view math_functions =
    " acos acosh asin asinh atan atan2 atanh canonicalize cbrt ceil copysign cos cosh drem erf erfc exp exp10 exp2"
    " expm1 fabs fdim finite floor fma fmax fmaximum fmaxmag fmin fminimum fminmag fmod frexp fromfp fromfpx gamma"
    " getpayload hypot ilogb isinf isnan j0 j1 jn ldexp lgamma llogb llrint llround log log10 log1p log2 logb lrint"
    " lround modf nan nearbyint nextafter nextdown nexttoward nextup pow remainder remquo rint round roundeven scalb"
    " scalbln scalbn setpayload setpayloadsig significand sin sincos sinh sqrt tan tanh tgamma totalorder"
    " totalordermag trunc ufromfp ufromfpx y0 y1 yn ";

/// The other words that g++ refuses as a namespace after the common headers of C and POSIX, with glibc. Of the many
/// with an underscore, only those that might name a model.
constexpr std::string_view library_names =
    " DIR FILE a64l abort abs accept accept4 access acct adjtime alarm aligned_alloc alloca alphasort arc4random"
    " asctime asprintf at_quick_exit atexit atof atoi atol atoll basename bcmp bcopy bind brk bsearch btowc bzero"
    " c16rtomb c32rtomb c8rtomb calloc cfgetispeed cfgetospeed cfmakeraw cfsetispeed cfsetospeed cfsetspeed chdir"
    " chmod chown chroot clearenv clearerr clock clock_gettime clock_t clone close closedir closefrom closelog"
    " cmsghdr confstr connect creat crypt ctermid ctime cuserid daddl daemon daylight ddivl dev_t dfmal difftime"
    " dirent dirfd div div_t dmull double_t dprintf drand48 dsqrtl dsubl dup dup2 dup3 duplocale dysize eaccess ecvt"
    " endusershell environ erand48 error_t euidaccess execl execle execlp execv execve execveat execvp execvpe exit"
    " faccessat fadd faddl fallocate fchdir fchmod fchmodat fchown fchownat fclose fcloseall fcntl fcvt fd_set"
    " fdatasync fdiv fdivl fdopen fdopendir feclearexcept fedisableexcept feenableexcept fegetenv fegetexcept"
    " fegetexceptflag fegetmode fegetround feholdexcept feof feraiseexcept ferror fesetenv fesetexcept"
    " fesetexceptflag fesetmode fesetround fetestexcept fetestexceptflag feupdateenv fexecve fflush ffma ffmal ffs"
    " ffsl ffsll fgetc fgetpos fgets fgetwc fgetws fileno float_t flock flockfile fmemopen fmul fmull fopen"
    " fopencookie fork fpathconf fpclassify fpos_t fprintf fputc fputs fputwc fputws fread free freelocale freopen"
    " fscanf fseek fseeko fsetpos fsqrt fsqrtl fstat fstatat fsub fsubl fsync ftell ftello ftruncate ftrylockfile"
    " funlockfile futimens futimes futimesat fwide fwprintf fwrite fwscanf gcvt getc getchar getcpu getcwd getdate"
    " getdelim getdirentries getdomainname getdtablesize getegid getentropy getenv geteuid getgid getgroups"
    " gethostid gethostname getitimer getline getloadavg getlogin getopt getpagesize getpass getpeername getpgid"
    " getpgrp getpid getppid getpt getresgid getresuid getsid getsockname getsockopt getsubopt gettid gettimeofday"
    " getuid getumask getusershell getw getwc getwchar getwd glob globfree gmtime grantpt gsignal id_t imaxabs"
    " imaxdiv index infinity initstate ioctl iovec isalnum isalpha isascii isatty isblank iscanonical iscntrl"
    " isctype isdigit iseqsig isfdtype isfinite isgraph isgreater isgreaterequal isless islessequal islessgreater"
    " islower isnormal isprint ispunct issignaling isspace isunordered isupper iswalnum iswalpha iswblank iswcntrl"
    " iswctype iswdigit iswgraph iswlower iswprint iswpunct iswspace iswupper iswxdigit isxdigit iszero itimerspec"
    " itimerval itoa jmp_buf jrand48 key_t kill killpg l64a labs lchmod lchown lcong48 lconv ldiv linger link linkat"
    " listen llabs lldiv localeconv localtime lockf longjmp lrand48 lseek lstat lutimes madvise malloc mblen mbrlen"
    " mbrtoc16 mbrtoc32 mbrtoc8 mbrtowc mbsinit mbsnrtowcs mbsrtowcs mbstowcs mbtowc memccpy memchr memcmp memcpy"
    " memfrob memmem memmove mempcpy memrchr memset mincore mkdir mkdirat mkdtemp mkfifo mkfifoat mknod mknodat"
    " mkostemp mkostemps mkstemp mkstemps mktemp mktime mlock mlock2 mlockall mmap mmsghdr mode_t mprotect mrand48"
    " mremap msghdr msync munlock munlockall munmap nanosleep newlocale nice nrand48 obstack off_t on_exit open"
    " openat opendir openlog optarg opterr optind optopt osockaddr pathconf pause pclose perror pid_t pipe pipe2"
    " poll pollfd popen ppoll pread printf profil pselect psiginfo psignal ptrdiff_t ptsname putc putchar putenv"
    " puts putw putwc putwchar pwrite qecvt qfcvt qgcvt qsort quick_exit raise rand random random_data rawmemchr"
    " read readahead readdir readlink readlinkat realloc reallocarray realpath recv recvfrom recvmmsg recvmsg remove"
    " rename renameat renameat2 revoke rewind rewinddir rindex rmdir rpmatch rusage sbrk scandir scandirat scanf"
    " seed48 seekdir select send sendmmsg sendmsg sendto setbuf setbuffer setdomainname setegid setenv seteuid"
    " setgid sethostid sethostname setitimer setjmp setlinebuf setlocale setlogin setlogmask setns setpgid setpgrp"
    " setregid setresgid setresuid setreuid setsid setsockopt setstate settimeofday setuid setusershell setvbuf"
    " shutdown sigaction sigaddset sigaltstack sigandset sigblock sigcontext sigdelset sigemptyset sigevent"
    " sigfillset siggetmask sighold sigignore siginterrupt sigisemptyset sigismember siglongjmp signal signbit"
    " signgam sigorset sigpause sigpending sigprocmask sigqueue sigrelse sigreturn sigset sigsetmask sigstack"
    " sigsuspend sigtimedwait sigval sigwait sigwaitinfo sleep snprintf sockaddr sockatmark socket socketpair"
    " speed_t splice sprintf srand srand48 srandom sscanf ssignal ssize_t stack_t stat statx stderr stdin stdout"
    " stpcpy stpncpy strcasecmp strcasestr strcat strchr strchrnul strcmp strcoll strcpy strcspn strdup strerror"
    " strfromd strfromf strfroml strfry strftime strlen strncasecmp strncat strncmp strncpy strndup strnlen strpbrk"
    " strptime strrchr strsep strsignal strspn strstr strtod strtof strtoimax strtok strtol strtold strtoll strtoq"
    " strtoul strtoull strtoumax strtouq strverscmp strxfrm swab swprintf swscanf symlink symlinkat sync syncfs"
    " syscall sysconf syslog system tcdrain tcflow tcflush tcgetattr tcgetpgrp tcgetsid tcsendbreak tcsetattr"
    " tcsetpgrp tee telldir tempnam termio termios tgkill time time_t timegm timelocal timer_create timer_delete"
    " timer_t times timespec timespec_get timeval timex timezone tm tmpfile tmpnam tms toascii tolower toupper"
    " towctrans towlower towupper truncate ttyname ttyslot tzname tzset u_char u_int u_long u_short ualarm ucred"
    " uint ulong umask ungetc ungetwc unlink unlinkat unlockpt unsetenv unshare uselocale ushort usleep utimensat"
    " utimes utoa va_list valloc vasprintf vdprintf versionsort vfork vfprintf vfscanf vfwprintf vfwscanf vhangup"
    " vmsplice vprintf vscanf vsnprintf vsprintf vsscanf vswprintf vswscanf vsyslog vwprintf vwscanf wait wait3"
    " wait4 waitid waitpid wcpcpy wcpncpy wcrtomb wcscasecmp wcscat wcschr wcschrnul wcscmp wcscoll wcscpy wcscspn"
    " wcsdup wcsftime wcslen wcsncasecmp wcsncat wcsncmp wcsncpy wcsnlen wcsnrtombs wcspbrk wcsrchr wcsrtombs wcsspn"
    " wcsstr wcstod wcstof wcstoimax wcstok wcstol wcstold wcstoll wcstombs wcstoq wcstoul wcstoull wcstoumax"
    " wcstouq wcswcs wcswidth wcsxfrm wctob wctomb wctrans wctype wcwidth winsize wmemchr wmemcmp wmemcpy wmemmove"
    " wmempcpy wmemset wprintf write wscanf ";

constexpr std::string_view arduino_names =
    " boolean byte delay init loop map micros millis setup tone word yield Print Serial Stream String ";

constexpr std::string_view system_headers =
    " _ansi aio alloca arduino arm_bf16 arm_fp16 arm_neon assert byteswap complex cpio ctype dirent dlfcn endian"
    " errno fcntl features features-time64 fenv float fmtmsg fnmatch ftw getopt glob grp iconv inttypes iso646"
    " langinfo libgen libintl limits locale malloc math mm_malloc monetary mqueue ndbm netdb newlib nl_types poll"
    " pthread pwd reent regex sched search semaphore setjmp signal spawn stdalign stdarg stdatomic stdbit stdbool"
    " stdc-predef stdckdint stddef stdint stdint-gcc stdio stdlib stdnoreturn string strings syscall syslimits"
    " syslog tar termios tgmath threads time uchar ucontext ulimit unistd utime utmpx wchar wctype wordexp xlocale ";

bool is_listed(std::string_view list, std::string_view word) {
  return list.find(" " + std::string(word) + " ") != std::string_view::npos;
}

}  // namespace

bool is_library_name(std::string_view name) {
  const bool may_be_variant = name.ends_with('f') || name.ends_with('l');
  return is_listed(math_functions, name) || is_listed(library_names, name) || is_listed(arduino_names, name) ||
         (may_be_variant && is_listed(math_functions, name.substr(0, name.size() - 1)));
}

bool is_system_header(std::string_view stem) {
  return stem.ends_with("intrin") || is_listed(in_capitals(system_headers), in_capitals(stem));
}

}  // namespace sapwood::codegen
