function [name, writes] = __file__(name, writes)
  % Remembers the file that is about to be opened. Without arguments, it returns what it remembers.
  persistent last = {'', false};
  if nargin
    name = __plain__(name);
    if iscellstr(name), name = [name{:}]; end  % ["a" "b"] is one text to Octave's own users.
    if ischar(name), last = {name(1:min(end, 500)), writes}; end
  else
    [name, writes] = last{:};
    last = {'', false};
  end
end
