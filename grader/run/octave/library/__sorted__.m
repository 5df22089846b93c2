function [given, named, count] = __sorted__(args, required, most, names)
  % Separates the positional arguments from the name-value pairs. The name '?' allows any name.
  count = min(required, numel(args));
  while count < min(most, numel(args)) && (count + 1 == numel(args) || isempty(meant(args{count + 1}, names)))
    count++;
  end
  given = args(1:count);
  named = struct();
  for i = count + 1:2:numel(args)
    name = meant(args{i}, names);
    if isempty(name) || i == numel(args)
      error('grader:misuse', 'Invalid argument at position %d: a name and a value are due.', i);
    end
    named.(name) = args{i + 1};
  end
end

function name = meant(word, names)
  % A name may be cut short, and its case does not matter.
  name = '';
  word = __plain__(word);
  if ~ischar(word) || isempty(word), return; end
  found = names(strcmpi(names, word));
  if isempty(found), found = names(strncmpi(names, word, numel(word))); end
  if isscalar(found), name = found{1}; elseif any(strcmp(names, '?')), name = word; end
end
