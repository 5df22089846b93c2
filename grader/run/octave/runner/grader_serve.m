function grader_serve()
  % The runner's main loop. It calls built-ins alone, since each m-file would cost a parse.
  warning('off', 'all');
  crash_dumps_octave_core(false);
  missing_function_hook('');  % Octave's own hook would start another program.
  scratch = [pwd() filesep()];
  home = [scratch 'work'];
  try
    test_this_octave();
  catch failure
    text = sprintf('Octave %s cannot run MATLAB work (%s). Install Octave 6 or later.', ...
                   OCTAVE_VERSION(), failure.message);
    grader_send(['{"type":"Raised","traceback":' grader_quoted(text) '}']);
    return
  end
  grader_send('{"type":"Ready"}');
  calls = grader_receive();  % The files are there only now.
  __mkdir__(home);
  cd(home);
  addpath([scratch 'supplied'], [scratch 'code']);
  home = pwd();
  while true
    for call = calls
      if ~strcmp(pwd(), home), cd(home); end
      try
        reply = answer(scratch, call{1}{:});
      catch failure
        failure = struct('message', failure.message, 'identifier', 'grader:runner', 'stack', []);
        reply = grader_failure(failure, '""', call{1}{1}, scratch);
      end
      grader_send(reply);
    end
    calls = grader_receive();
  end
end

function test_this_octave()
  ones(64) * ones(64);  % BLAS maps its buffers now, so a lack of memory is not the student's fault.
  if sscanf(OCTAVE_VERSION(), '%d', 1) < 6
    error('it is too old');
  end
  due = '{"type":"array","shape":[1,1],"data":"AAAAAAAA8D8="}';
  if ~strcmp(evalc('printf(''%s'', grader_value(1, 0))'), due)
    error('it garbles a test value');
  end
end

function reply = answer(scratch, name, args, outputs, files, stand_ins)
  % No outputs are asked of a function that draws.
  for file = files
    write_file(file{1}{:});
  end
  grader_standing_in(stand_ins);
  __file__();
  rand('state', 0);
  randn('state', 0);
  if outputs == 0
    grader_figures('reset');
  end
  printed = evalc('[results, failure] = attempt(name, args, outputs);');
  if ~isempty(failure) && load_statistics_for(failure)
    reply = answer(scratch, name, args, outputs, files, stand_ins);
    return
  end
  printed = grader_quoted(printed(1:min(end, 2000)));
  if ~isempty(failure)
    reply = grader_failure(failure, printed, name, scratch);
    return
  elseif outputs == 0
    value = grader_drawn();
  elseif isscalar(results)
    value = grader_value(results{1}, 0);
  else
    value = grader_value(results, 0);
  end
  reply = ['{"type":"Returned","value":' value ',"printed":' printed '}'];
end

function [results, failure] = attempt(name, args, outputs)
  results = {};
  failure = [];
  try
    own = __enter__(name);
    if outputs < 0, outputs = merge(nargout(own) >= -outputs, -outputs, 1); end
    results = cell(1, outputs);
    if outputs == 0
      own(args{:});
    else
      [results{:}] = own(args{:});
    end
  catch failure
  end
end

function loaded = load_statistics_for(failure)
  % The statistics package adds half to Octave's starting time, so it is loaded only when missed.
  persistent tried = false;
  loaded = false;
  % A handle to a function that is missing fails without an identifier.
  if ~tried && any(strcmp(failure.identifier, {'Octave:undefined-function', ''}))
    tried = true;
    before = path();
    try
      evalc('pkg load statistics; addpath(before);');  % It only fills gaps.
      loaded = true;
    end
  end
end

function write_file(name, content)
  for slash = find(name == '/')
    __mkdir__(name(1:slash));
  end
  file = fopen(name, 'w');
  fwrite(file, content);
  fclose(file);
  if stat(name).size ~= numel(content), error('The file of a case could not be written.'); end
end
