! A call without `stat` stops the suite if it fails. REFUSED is about the latest call with STATUS.
#ifdef __GFORTRAN__
! Its preprocessor has no operator #, but replaces parameters inside strings.
#define RUN(test) call add_test("test"//c_null_char, c_funloc(test))
#else
#define RUN(test) call add_test(#test//c_null_char, c_funloc(test))
#endif
#define CHECK(condition) call check(logical(condition), __FILE__, __LINE__)
#define STATUS stat=latest_stat, errmsg=latest_errmsg
#define REFUSED(status, cause) call check_refused(status, cause, __FILE__, __LINE__)
