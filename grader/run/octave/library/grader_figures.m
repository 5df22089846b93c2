function result = grader_figures(action, value)
  % The state of all figures. A figure is a number, and a panel an index into `panels`.
  persistent panels = {};
  persistent current = 0;  % The current figure, or 0.
  persistent stack = [];  % The open panels, in the order of their last selection.
  persistent highest = 0;
  switch action
    case 'reset'
      mlock();  % Keeps this state through a student's `clear all`.
      panels = {}; stack = []; current = highest = 0;
    case 'all'
      result = panels;
    case 'figure'  % Select a figure: the current one, a new one for [], or the given one.
      if nargin > 1 && ~isempty(value)
        current = value;
      elseif nargin > 1 || ~current
        current = highest + 1;
      end
      highest = max(highest, current);
      result = current;
    case 'panel'  % Select the current figure's panel in a slot, or its current panel.
      own = in_figures(panels, stack, grader_figures('figure'));
      if nargin > 1
        own = own(cellfun(@(panel) strcmp(panel.slot, value), panels(own)));
      else
        value = '';
      end
      if isempty(own)
        panels{end+1} = struct('id', numel(panels) + 1, 'figure', current, 'slot', value, ...
          'hold', false, 'seen', false, 'shapes', {{}}, 'title', '', 'x_label', '', 'y_label', '', ...
          'x_view', [], 'y_view', []);
        own = numel(panels);
      end
      result = grader_figures('select', own(end));
    case 'select'
      stack = [stack(stack ~= value), value];
      current = panels{value}.figure;
      result = value;
    case 'open'
      result = in_figures(panels, stack, grader_figures('figure'));
    case 'get'
      if isempty(value), value = grader_figures('panel'); end
      result = panels{value};
    case 'put'
      panels{value.id} = value;
    case 'keep'  % What this panel shows counts, whatever becomes of it.
      panels{end+1} = value;
    case 'seen'
      for id = stack, panels{id}.seen = true; end
    case 'clear'  % The panels leave the figure, but stay on record.
      for id = in_figures(panels, stack, value), stack(stack == id) = []; end
    case 'close'
      if nargin < 2, value = current; elseif ischar(value), value = 1:highest; end
      grader_figures('clear', value);
      if any(value == current)
        current = 0;
        if ~isempty(stack), current = panels{stack(end)}.figure; end
      end
  end
end

function own = in_figures(panels, stack, figures)
  own = [];
  for id = stack
    if any(panels{id}.figure == figures), own(end+1) = id; end
  end
end
