function json = grader_drawn()
  % What was drawn since the last reset, as the JSON of a grader.model.values.Drawn. Its limits are
  % repeated here.
  panels = {};
  used = [0 0];  % Shapes and numbers.
  for each = grader_figures('all')
    panel = each{1};
    shapes = with_single_bars_joined(panel.shapes);
    if isempty(shapes), continue; end
    for i = 1:numel(shapes)
      [shapes{i}, cost] = encoded(shapes{i});
      used += cost;
      if numel(panels) == 32 || any(used > [300 250000])
        error('The figure holds too much to be read.');
      end
    end
    panels{end+1} = sprintf('{"shapes":[%s],"title":%s,"x_label":%s,"y_label":%s%s}', ...
      listed(shapes), quoted(panel.title), quoted(panel.x_label), quoted(panel.y_label), ...
      [viewed('x_view', panel.x_view) viewed('y_view', panel.y_view)]);
  end
  json = ['{"type":"drawn","panels":[' listed(panels) ']}'];
end

function shapes = with_single_bars_joined(shapes)
  alone = cellfun(@(shape) strcmp(shape.type, 'bars') && isscalar(shape.x), shapes);
  if nnz(alone) > 1
    parts = cellfun(@(bar) [bar.x; bar.y; bar.widths], shapes(alone), 'UniformOutput', false);
    parts = [parts{:}];
    joined = struct('type', 'bars', 'x', parts(1, :), 'y', parts(2, :), 'widths', parts(3, :));
    shapes = [{joined}, shapes(~alone)];
  end
end

function [json, cost] = encoded(shape)
  switch shape.type
    case 'trace'
      kept = evenly(numel(shape.x), 5000);
      json = sprintf('{"type":"trace","style":"%s","x":%s,"y":%s,"label":%s}', shape.style, ...
        vector(shape.x(kept)), vector(shape.y(kept)), quoted(shape.label));
      cost = [1, 2 * numel(kept)];
    case 'bars'
      json = sprintf('{"type":"bars","x":%s,"heights":%s,"widths":%s}', ...
        vector(shape.x), vector(shape.y), vector(shape.widths));
      cost = [1, 3 * numel(shape.x)];
    case 'field'
      most = merge(iscolumn(shape.z), 5000, 48);
      grids = {shape.x, shape.y, shape.z};
      cost = [1 0];
      for i = 1:3
        thin = real(grids{i}(evenly(rows(grids{i}), most), evenly(columns(grids{i}), most)));
        grids{i} = grader_array(thin);
        cost(2) += numel(thin);
      end
      json = sprintf('{"type":"field","x":%s,"y":%s,"z":%s,"cell":[%.17g,%.17g]}', ...
        grids{:}, min(shape.cell, realmax));
    case 'contours'
      levels = unique(shape.level(isfinite(shape.level)))(:).';  % A row, even if it is empty.
      pieces = {};
      cost = [1 0];
      for level = levels(evenly(numel(levels), 48))
        kept = find(shape.level == level);
        kept = kept(evenly(numel(kept), 1000));
        pieces{end+1} = sprintf('{"level":%.17g,"upper_level":%.17g,"x":%s,"y":%s}', ...
          level, level, vector(shape.x(kept)), vector(shape.y(kept)));
        cost += [1, 2 * numel(kept)];
      end
      json = ['{"type":"contours","lines":[' listed(pieces) ']}'];
  end
end

function kept = evenly(count, most)
  kept = 1:count;
  if count > most, kept = round(linspace(1, count, most)); end
end

function json = viewed(name, limits)
  json = '';
  if ~isempty(limits) && all(isfinite(limits)), json = sprintf(',"%s":[%.17g,%.17g]', name, limits); end
end

function json = vector(x)
  json = grader_array(real(x), numel(x));
end

function json = listed(items)
  json = sprintf('%s,', items{:})(1:end-1);
end

function json = quoted(label)
  if iscellstr(label), label = sprintf('%s ', label{:})(1:end-1); end
  if isnumeric(label), label = sprintf('%g ', label)(1:end-1); end
  if ~ischar(label), label = ''; end
  json = grader_quoted(label(1:min(80, end)));
end
