function results = __stand_in__(name, own, args, count, outputs, gives_columns)
  % Stands in for a student's failed helper. It holds no solution, but asks the grader for each
  % value.
  if ~any(strcmp(name, grader_standing_in()))
    results = cell(1, max(outputs, 1));
    [results{:}] = own(args{:});
    return
  end
  items = grader_value(args(1:min(end, count)), -1);
  grader_send(['{"type":"Ask","name":"' name '","args":' items(find(items == '[', 1):end)]);
  results = grader_receive();
  if ischar(results)
    error('grader:misuse', '%s: %s', name, results);
  end
  % Callers expect vectors to lie the way that the student's own function lays them.
  if gives_columns || (~isempty(args) && iscolumn(args{1}) && ~isscalar(args{1}))
    for i = find(cellfun('size', results, 1) == 1 & cellfun('isnumeric', results))
      results{i} = results{i}.';
    end
  end
end
