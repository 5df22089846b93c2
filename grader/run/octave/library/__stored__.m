function handles = __stored__(handles)
  % A handle with only the common fields, since handles in one array must all have the same.
  if isa(handles, 'grader_histogram'), handles = grader_handle(); end
end
