! The part of `data_of` that is the same for each type.
if (is_rebuilt) then
  data => dbcsr_get_wms_data_p(matrix, 1, selector)
else
  data => dbcsr_get_data_p(matrix, selector)
end if
if (associated(data)) then
  if (size(data) > 0) address = c_loc(data(lbound(data, 1)))
end if
