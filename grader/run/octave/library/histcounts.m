function [values, edges, bin] = histcounts(x, varargin)
  % Each bin holds its left edge, and the last one its right edge too.
  if ~isempty(varargin) && ~ischar(varargin{1})
    varargin = [{merge(isscalar(varargin{1}), 'NumBins', 'BinEdges')}, varargin];
  end
  options = grader_options(varargin, struct('normalization', 'count', 'binmethod', 'auto', ...
    'numbins', [], 'binedges', [], 'binwidth', [], 'binlimits', []));
  x = double(x);
  edges = double(options.binedges(:).');
  if isempty(edges), edges = chosen_edges(x(isfinite(x))(:), options); end
  bin = lookup(edges, x, 'r') .* (x >= edges(1) & x <= edges(end));
  counts = full(sparse(1, bin(bin > 0), 1, 1, numel(edges) - 1));
  values = grader_normalized(counts, edges, numel(x), options.normalization);
end

function edges = chosen_edges(x, options)
  limits = double(options.binlimits);
  if ~isempty(limits), x = x(x >= limits(1) & x <= limits(2)); end
  if isempty(x), x = 0.5; end
  low = min(x);
  high = max(x);
  count = double(options.numbins);
  width = double(options.binwidth);
  method = lower(options.binmethod);
  if strcmp(method, 'auto') && high - low <= 50 && all(x == round(x)), method = 'integers'; end
  if ~isempty(limits) && ~isempty(width)
    edges = [limits(1) + width * (0:ceil(diff(limits) / width) - 1), limits(2)];
  elseif ~isempty(limits)
    if isempty(count), count = max(1, ceil(diff(limits) / rough_width(x, method))); end
    edges = linspace(limits(1), limits(2), count + 1);
  elseif ~isempty(width)
    edges = multiples(width, low, high);
  elseif low == high
    count = max([count, 1]);
    edges = floor(2 * low - count / 2) / 2 + (0:count) * ceil(count / 2) / count;
    edges(end) = max(edges(end), high);
  elseif ~isempty(count)
    edges = round_bins(count, low, high);
  elseif strcmp(method, 'integers')
    edges = round(low) - 0.5:round(high) + 0.5;
  else
    width = rough_width(x, method);
    unit = 10 ^ floor(log10(width));
    edges = multiples(unit * [1 2 3 5 10](1 + lookup([1.5 2.5 4 7.5], width / unit)), low, high);
  end
end

function width = rough_width(x, method)
  n = numel(x);
  switch method
    case {'auto', 'scott'}, width = 3.5 * sqrt(sumsq(x - sum(x) / n) / max(1, n - 1)) / cbrt(n);
    case 'fd', width = 2 * max(diff(quantile(x, [0.25 0.75])), (max(x) - min(x)) / 10) / cbrt(n);
    case 'sturges', width = (max(x) - min(x)) / ceil(1 + log2(n));
    case 'sqrt', width = (max(x) - min(x)) / ceil(sqrt(n));
    case 'integers', width = 1;
    otherwise, error('grader:misuse', 'histcounts: there is no BinMethod "%s"', method);
  end
  if ~width, width = 1; end
end

function edges = multiples(width, low, high)
  first = floor(low / width);
  edges = width * (first:max(first + 1, ceil(high / width)));
  % Rounding must not leave a value outside.
  edges([1 end]) = [min(edges(1), low), max(edges(end), high)];
end

function edges = round_bins(count, low, high)
  % A round left edge, and a round width with which the last bin holds the greatest value.
  width = (high - low) / count;
  unit = 10 ^ floor(log10(width));
  width = unit * floor(width / unit);
  left = min(width * floor(low / width), low);
  if count > 1
    unit = 10 ^ floor(log10((high - left) / (count - 1) - (high - left) / count));
    width = unit * ceil((high - left) / count / unit);
  end
  edges = left + width * (0:count);
  edges(end) = max(edges(end), high);
end
