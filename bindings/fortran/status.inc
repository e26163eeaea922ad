! The last two arguments of every procedure, for `settle`.
integer(c_int), intent(out), optional :: stat
character(len=*, kind=c_char), intent(inout), optional :: errmsg
