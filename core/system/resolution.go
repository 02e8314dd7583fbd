package system

import (
	"math"
	"slices"

	"mdpbounds/core/interval"
	"mdpbounds/core/mdp"
)

// Options are the choices common to the calls on a system.
type Options struct {
	mdp.Options
	Initial Initial
	// Resolution is how many fine cells to cut each coordinate into, at least. If it is nil, one is chosen.
	Resolution []int
	// Width is how far apart the sides of a loss may be left, if that is above 0 and finite.
	Width float64
}

// MostBytes is how much memory an enclosure may take.
const MostBytes = 1_500_000_000

// load is an estimate of what an enclosure takes. Work is in the units of mdp.Progress.
type load struct{ bytes, setUp, sweep float64 }

func (s *System) load(grid Cells) load {
	counts := grid.Counts()
	cells, formulas := 1.0, float64(s.Cost.Work())
	for k, count := range counts {
		cells, formulas = cells*float64(count+2), formulas+float64(s.State[k].Next.Work())
	}
	d, actions := float64(len(counts)), float64(s.Actions())
	l := load{cells * actions * (40 + 64*d), cells * actions * formulas, cells * ((actions+2)*(40+30*math.Exp2(d)) + 200)}
	means := cells
	for k, x := range s.State {
		if x.Noise != nil {
			count, window := float64(counts[k]), usualWindow(grid[k], x.Noise.summary().reach)
			if _, isGaussian := x.Noise.(gaussian); isGaussian {
				window = min(window, panelAsWindow)
			}
			means *= mostMeansPerState
			l.bytes += 48 * mostMeansPerState * count * window
			l.setUp += 100 * count * window
			l.sweep += 3 * cells * (60 + 5*window)
		}
	}
	l.bytes += 40 * (6*cells + 7*means)
	return l
}

// usualWindow returns about how many edges lie within reach of one.
func usualWindow(edges []float64, reach interval.Interval) float64 {
	const samples = 16
	total := 0
	for i := range samples {
		x := edges[(2*i+1)*len(edges)/(2*samples)]
		total += place(edges, x+reach.High) - place(edges, x+reach.Low)
	}
	return 2 + float64(total)/samples
}

// outcome is how an attempt at an enclosure went: how far apart its sides are, how far they should be, and how many sweeps it took.
type outcome struct {
	width, wanted float64
	sweeps        int
	// policies are those whose values were enclosed, or ones like them.
	policies []Policy
}

// budgets is the work that a resolution chosen by default may take, for each dimension.
var budgets = [dimensions]float64{0.45e9, 3e9, 8e9}

const (
	// trialShare is the share of the budget that the first attempt takes.
	trialShare = 1.0 / 25
	// fewestCells is the coarsest resolution that is chosen.
	fewestCells = 12
)

// enclose calls attempt with an operator on a grid that refines the given cells. If no resolution is asked for, it
// tries a coarse one, and then the one that should give the width wanted, or the finest that the budget allows.
func (s *System) enclose(coarse Cells, options Options, attempt func(*operator) (outcome, error)) error {
	if err := s.CheckInitial(options.Initial); err != nil {
		return err
	}
	progress := options.Progress
	// stretching is how many more cells an image meets than under a shift.
	var stretching float64
	var aspect []float64
	run := func(from, to float64, cells Cells) (result outcome, err error) {
		if s.load(cells).bytes > MostBytes {
			return result, s.tooFine(cells, options)
		}
		var o *operator
		tabulated := from + (to-from)/5
		if progress.Part(from, tabulated, func() { o, err = newOperator(s, cells, progress) }); err == nil {
			progress.Part(tabulated, to, func() { result, err = attempt(o) })
			aspect = o.aspect()
			stretching = float64(o.composer.met) / float64(max(1, o.composer.calls)) / math.Exp2(float64(len(cells)))
		}
		return result, err
	}
	if options.Resolution != nil {
		_, err := run(0, 1, coarse.refine(options.Resolution))
		return err
	}
	budget := budgets[len(s.State)-1]
	count := s.affordable(trialShare*budget, s.usualSweeps(), math.MaxInt, coarse.refine)
	first := coarse.refine(s.even(count))
	trial, err := run(0, 0.05, first)
	if err != nil || trial.width <= trial.wanted {
		return err
	}
	// The width falls as the square of the cells' size where all is smooth, and as their size at a jump.
	needed := 1 + int(min(1e9, float64(count)*math.Pow(trial.width/trial.wanted, 0.6)))
	f := s.focusOn(trial.policies, options.Initial, progress)
	refine := func(counts []int) Cells {
		for k := range counts {
			counts[k] = int(math.Ceil(float64(counts[k]) * aspect[k]))
		}
		return f.refine(coarse, counts)
	}
	if finer := refine(s.even(s.affordable(budget/max(1, (1+stretching)/2.5), trial.sweeps, needed, refine))); finer.Count() > first.Count() {
		_, err = run(0.05, 1, finer)
	}
	return err
}

// usualSweeps guesses at those of a fixed point, until an attempt has counted them.
func (s *System) usualSweeps() int {
	if s.Horizon == 0 {
		return 60
	}
	return s.Horizon
}

func (s *System) even(count int) []int { return slices.Repeat([]int{count}, len(s.State)) }

// affordable returns the most cells on each coordinate, up to needed, that stay within some work and a third of the memory.
func (s *System) affordable(work float64, sweeps, needed int, refine func(counts []int) Cells) int {
	count := fewestCells
	for count < needed {
		more := count + 1 + count/16
		if l := s.load(refine(s.even(more))); l.setUp+float64(sweeps)*l.sweep > work || l.bytes > MostBytes/3 {
			break
		}
		count = more
	}
	return count
}

func (s *System) tooFine(cells Cells, options Options) error {
	const text = "would need %d fine cells with %d actions each, which take about %v GB, and the limit is %v GB. %s"
	path, remedy := "model", "Use fewer cells, or fewer actions."
	if options.Resolution != nil {
		path, remedy = "options.resolution", "Give a lower one, or leave it out."
	}
	return mdp.TooLarge(path, text, cells.Count(), s.Actions(), math.Ceil(s.load(cells).bytes/1e8)/10, MostBytes/1e9, remedy)
}

func width(a interval.Interval) float64 { return a.High - a.Low }
