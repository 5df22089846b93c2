"""What we know of MATLAB's names: which we supply, which do nothing here, and which are lacking."""

import re
from functools import cache

from grader.run.octave.installation import LIBRARY


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


#: Early MATLAB found any m-file whatever its case. These are the ones of its own that labs use.
OLD_M_FILES = _words("linspace mean meshgrid repmat squeeze std var")

#: These draw something that is not recorded, so a figure that uses them may be right unseen.
UNRECORDED = _words("""
    addpoints animatedline annotation bar3 barh binscatter boxplot bubblechart comet copyobj
    errorbar ezplot fcontour fill3 fimplicit fmesh fsurf gscatter heatmap histogram2 imshow plot3
    plotyy rectangle refreshdata scatter3 stem3 waterfall xregion yline
""")
#: These change nothing that is judged, so they are replaced by functions that do nothing.
IDLE = UNRECORDED | _words("""
    alpha axtoolbar beep box brighten camlight caxis clabel clim colorbar colororder commandwindow
    daspect datacursormode datatip drawnow findall findobj fontname fontsize gcp grid groot hgexport
    hidden keyboard legend light lighting linestyleorder linkaxes material movegui msgbox orient
    parpool pbaspect refresh rotate3d sgtitle shading shg snapnow subtitle suptitle theme uistack
    uiwait view waitbar waitfor waitforbuttonpress xscale xtickangle xtickformat xticklabels xticks
    yregion yscale ytickangle ytickformat yticklabels yticks zlabel zlim zoom zticks
""")
COLOUR_MAPS = _words("""
    abyss autumn bone cool copper gray hot hsv jet lines nebula parula pink sky spring summer turbo
    viridis winter
""")
GIVING_HANDLES = IDLE | _words("""
    area axes bar contour contourf figure fill fplot gca gcf gobjects histogram image imagesc line
    loglog mesh nexttile patch pcolor plot scatter semilogx semilogy stairs stem subplot surf text
    tiledlayout title xlabel xline ylabel
""")
#: Properties that change what a figure shows, but that our handles ignore.
DATA_PROPERTIES = _words("barwidth cdata markerindices xdata ydata ydatasource zdata")
#: Properties that a histogram's handle follows, but only until it is stored in an array.
BIN_PROPERTIES = _words("bincounts binedges binlimits binwidth normalization numbins")

#: Functions that reduce an array, each with the position of its dimension argument.
REDUCTIONS = dict.fromkeys(_words("all any cumsum mean median mode prod sum"), 1) | dict.fromkeys(
    _words("max min std var"), 2
)
#: Functions of our library that accept all that MATLAB's do, so an error in one is the caller's.
EXACT = _words("mvnpdf normcdf normpdf pdist2 unifpdf __argument__ __reduce__ __round__")

MAKING_STRINGS = _words("compose convertCharsToStrings string strings")
#: Given a string, these return one.
KEEPING_STRINGS = _words("""
    append erase fileparts fullfile join lower regexprep repmat replace reshape split sprintf strcat
    strip strjoin strrep strsplit strtrim upper
""")
#: These tell a string from characters.
INSPECTING = _words("""
    class double horzcat isa iscell iscellstr ischar isempty islogical isnumeric
    isobject isscalar isstring isstruct length numel size vertcat
""")
#: These act on their caller's variables or functions, so a wrapper cannot call them.
NEEDING_THE_CALLER = _words("builtin clear eval evalc exist feval load save str2func")
#: The methods of a Map, which Octave would choose before those of a string.
TAKING_KEYS = _words("isKey remove values")

READING = _words("cd csvread dlmread fileread fopen importdata imread load matfile run")
WRITING = _words("csvwrite diary dlmwrite imwrite mkdir save")
REFUSED = _words("""
    dos ftp perl popen sendmail system unix urlread urlwrite web webread websave webwrite
""")

#: Options that Octave's versions of MATLAB's functions may reject.
NEWER_OPTIONS = _words("""
    absolutetolerance all array byrows comparisonmethod datavariables endpoints fasteuclidean
    includemissing includenan largest like linear missingplacement omitmissing omitnan omitrows
    partialrows relativetolerance reverse samplepoints smallest sorted squaredeuclidean stable
    tiebreaker vector weights
""")
PACKAGES = _words("coder java matlab parallel prob py")
#: MATLAB's functions that some version of Octave lacks. Octave's own list of those misses many.
LACKING = _words("""
    allunique array2table binofit binopdf boxchart bubblelegend categorical cdfplot cell2table
    clearAllMemoizedCaches combinations configureDictionary confusionchart
    convertContainedStringsToChars countcats createArray cvpartition datetime dictionary discretize
    donutchart erase extractAfter extractBefore extractBetween fillmissing findgroups fitcdiscr
    fitckernel fitcknn fitcnb fitdist fitgmdist fitrgp gather geoplot gmdistribution gpuArray
    groupcounts groupsummary grouptransform histcounts2 histfit insertAfter insertBefore isapprox
    isbetween ismembertol isoutlier isuniform jsondecode jsonencode kde makedist mape matches
    matlabFunction memoize mle mnpdf mustBeFolder mustBeSorted mustBeSparse mustBeUnderlyingType
    mustBeValidVariableName mvksdensity namedargs2cell nanstd nansum nanvar negloglik normalize
    normc normlike normr numunique
    paddata pagectranspose pageinv pagemldivide pagemtimes pagenorm parallelplot
    parfeval piechart readcell readlines readmatrix readstruct readtable resize rmoutliers rmse rng
    scatterhist scatterhistogram smoothdata splitapply stackedplot str2sym struct2table swarmchart
    sumsqr sym syms
    table tensorprod tilenum timeit timetable topkrows trimdata uiaxes uifigure uigetdir
    uigetfile uniquetol violinplot vpa writecell writelines writematrix writestruct writetable
""")


@cache
def matlab_functions() -> frozenset[str]:
    """The functions of MATLAB without its toolboxes, as Pygments lists them for highlighting."""
    from pygments.lexers.matlab import MatlabLexer

    patterns = (rule[0] for rule in MatlabLexer.tokens["root"])
    return frozenset(word for pattern in patterns for word in getattr(pattern, "words", ()))


@cache
def library() -> frozenset[str]:
    """The names of the functions that our library supplies."""
    return frozenset(path.stem for path in LIBRARY.glob("*.m"))


@cache
def short_functions() -> dict[str, tuple[str, str]]:
    """The one-line functions in short_functions.txt: the parameters and the expression of each."""
    text = (LIBRARY / "short_functions.txt").read_text(encoding="ascii")
    found = re.findall(r"^(\w+)\((.*?)\): (.+)", text, re.MULTILINE)
    return {name: (parameters, expression) for name, parameters, expression in found}


@cache
def string_methods() -> frozenset[str]:
    """The names of the methods that our string class has."""
    text = (LIBRARY / "string.m").read_text(encoding="ascii")
    return frozenset(re.findall(r"^    function (?:\w+ = )?(\w+)", text, re.MULTILINE))
