package bridge

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"mdpbounds/core/internal/vec"
	"mdpbounds/core/mdp"
)

// ByTime has a row for t = 0 … T, one after another. The first has Starts entries, and the others Ends.
type ByTime struct {
	Data         []float64
	Starts, Ends int
}

// Row returns a view of the row for time t.
func (b ByTime) Row(t int) []float64 {
	if t == 0 {
		return b.Data[:b.Starts]
	}
	return b.Data[b.Starts+(t-1)*b.Ends:][:b.Ends]
}

// Law is a path law, given by its potentials.
type Law struct {
	LogForward, LogBackward, Marginals ByTime
	// KL is its divergence from the reference.
	KL float64
	// Residual is the L1 error of its start, plus that of its end.
	Residual float64
}

// Iterate is one round of iterative proportional fitting.
type Iterate struct {
	// Law is the law after φ_0 ← μ/ψ_0, which starts at the source. The first is the reference itself.
	Law
	// These describe the law after ψ_T ← ν/φ_T, which ends at the target.
	FittedMarginals ByTime
	FittedResidual  float64
}

func (p *process) newByTime() ByTime {
	return ByTime{make([]float64, p.starts+p.stepCount()*p.ends), p.starts, p.ends}
}

// forwardFrom returns log φ at every time, from log φ_0.
func (s *solver) forwardFrom(f []float64) ByTime {
	table := s.newByTime()
	stream(s.steps.forward, f, s.work.progress, func(done int, row []float64) { copy(table.Row(done), row) })
	return table
}

// backwardFrom returns log ψ at every time, from log ψ_T.
func (s *solver) backwardFrom(g []float64) ByTime {
	table := s.newByTime()
	stream(s.steps.backward, g, s.work.progress, func(done int, row []float64) { copy(table.Row(s.stepCount()-done), row) })
	return table
}

// law returns the solver's law at every time. Unless its sweeps took the whole horizon at once, they hold the potentials.
func (s *solver) law() Law {
	if s.whole.forward != nil {
		return s.measure(s.forwardFrom(s.f), s.backwardFrom(s.g))
	}
	forward, backward, horizon := s.newByTime(), s.newByTime(), s.stepCount()
	copy(forward.Row(0), s.f)
	copy(backward.Row(horizon), s.g)
	for t := range horizon {
		copy(forward.Row(t+1), s.forward.after[t].out)
		copy(backward.Row(horizon-t-1), s.backward.after[t].out)
	}
	return s.measure(forward, backward)
}

// marginals returns ρ = φψ.
func (s *solver) marginals(forward, backward ByTime) ByTime {
	table := s.newByTime()
	for t := range s.stepCount() + 1 {
		row := table.Row(t)
		vec.Add(row, forward.Row(t), backward.Row(t))
		normalize(row, row)
		s.work.progress.Spend(50 + 6*len(row))
	}
	return table
}

func (s *solver) residual(marginals ByTime) float64 {
	return floats.Distance(marginals.Row(0), s.source, 1) + floats.Distance(marginals.Row(s.stepCount()), s.target, 1)
}

// measure returns the law that two potentials give, which must start at the source.
func (s *solver) measure(forward, backward ByTime) Law {
	l, horizon := Law{LogForward: forward, LogBackward: backward, Marginals: s.marginals(forward, backward)}, s.stepCount()
	end := l.Marginals.Row(horizon)
	l.KL = max(0, mdp.Expectation(end, backward.Row(horizon))-mdp.Expectation(s.source, backward.Row(0)))
	// Those two means cancel, and each is off by the potentials' size times the marginals' error, which is that size again.
	size := meanSize(end, backward.Row(horizon))
	if affordable := s.reach != nil || float64(horizon)*float64(s.starts)*float64(s.ends) < 1e8; affordable && 0x1p-52*size*size > 1e-10*(1+l.KL) {
		l.KL = s.followKernels(l.Marginals, backward)
	}
	l.Residual = s.residual(l.Marginals)
	return l
}

// followKernels carries the source through the bridge's kernels to find the marginals, and returns the sum of their rows' KL.
func (s *solver) followKernels(marginals, logBackward ByTime) (kl float64) {
	kernel, space := s.kernelRows(logBackward), make([]float64, s.ends)
	copy(marginals.Row(0), s.source)
	for t := range s.stepCount() {
		next := marginals.Row(t + 1)
		clear(next)
		for x, mass := range marginals.Row(t) {
			if mass == 0 {
				continue
			}
			columns, chances := kernel(t, x)
			_, logs := s.row(t, x, space)
			total := floats.LogSumExp(logs)
			for k, p := range chances {
				if next[columns[k]] += mass * p; p > 0 {
					kl += mass * p * (math.Log(p) - logs[k] + total)
				}
			}
			s.work.progress.Spend(60 * len(logs))
		}
	}
	return max(0, kl)
}

// ipf returns the first iterates of plain IPF from ψ = 1, as the lecture has it.
func (s *solver) ipf(count int) []Iterate {
	iterates, logTarget := make([]Iterate, count), logOf(s.target)
	f, g := make([]float64, s.starts), make([]float64, s.ends)
	backward := s.newByTime()
	for k := range iterates {
		fit(f, s.logSource, backward.Row(0))
		forward := s.forwardFrom(f)
		iterates[k].Law = s.measure(forward, backward)
		fit(g, logTarget, forward.Row(s.stepCount()))
		backward = s.backwardFrom(g)
		fitted := s.marginals(forward, backward)
		iterates[k].FittedMarginals, iterates[k].FittedResidual = fitted, s.residual(fitted)
		iterates[k].outward(s.process, s.work.progress)
		s.outward(s.work.progress, fitted.Data)
		s.work.progress.Report(float64(k+1) / float64(count))
	}
	return iterates
}

func (l *Law) outward(p *process, progress *mdp.Progress) {
	p.outward(progress, l.LogForward.Data, l.LogBackward.Data, l.Marginals.Data)
}
