function text = __string__(characters)
  % Makes a string for a literal, even if the student has a variable or function named `string`.
  text = string(characters);
end
