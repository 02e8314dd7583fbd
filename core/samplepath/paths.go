package samplepath

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"mdpbounds/core/internal/vec"
	"mdpbounds/core/mdp"
)

// leg is the policy's chain at one stage, with what is known there of z = V − y:
//
//	z_t = e_t + γ P̂_π z_{t+1}       |e| ≤ noise       |z| ≤ drift
type leg struct {
	policy       mdp.Policy
	chain        *mdp.Matrix
	noise, drift []float64
	mostDrift    float64
}

// measure is a signed measure on the states. A state may be listed more than once.
type measure struct {
	states []int32
	masses []float64
}

func (m *measure) clear() { m.states, m.masses = m.states[:0], m.masses[:0] }

func (m *measure) add(state int32, mass float64) {
	m.states, m.masses = append(m.states, state), append(m.masses, mass)
}

func (m *measure) addRow(p *mdp.Matrix, row int, weight float64) {
	states, chances := p.Row(row)
	for k, state := range states {
		if chances[k] != 0 {
			m.add(state, weight*chances[k])
		}
	}
}

// paths bounds f·z, for a difference f of two laws. Carried along the chain, f becomes the difference
// w of two laws of sample paths, and f·z = w·e. Once the paths mix, the rest of w cancels.
type paths struct {
	// legs holds stage t at t. With no horizon its one leg follows itself.
	legs       map[int]*leg
	stationary bool
	discount   float64
	rounding   float64
	progress   *mdp.Progress
	// spent counts work, in units of about a nanosecond.
	spent int

	// fundamental holds the rows of N, once that is worth finding.
	fundamental *fundamental
	// visits is w, as of the last radius with no horizon.
	visits       accumulator
	here, onward accumulator
	scratch      []float64
}

// accumulator is a vector that knows where it may be other than 0.
type accumulator struct {
	mass    []float64
	listed  []bool
	support []int32
}

func (a *accumulator) reset(states int) {
	if a.mass == nil {
		a.mass, a.listed = make([]float64, states), make([]bool, states)
	}
	for _, state := range a.support {
		a.mass[state], a.listed[state] = 0, false
	}
	a.support = a.support[:0]
}

func (a *accumulator) add(states []int32, masses []float64, weight float64) {
	mass, listed := a.mass, a.listed
	for k, state := range states {
		if mass[state] += weight * masses[k]; !listed[state] {
			listed[state], a.support = true, append(a.support, state)
		}
	}
}

// listAll allows for mass anywhere.
func (a *accumulator) listAll() {
	for state := 0; len(a.support) < len(a.mass); state++ {
		if !a.listed[state] {
			a.listed[state], a.support = true, append(a.support, int32(state))
		}
	}
}

func (p *paths) spend(work int) {
	p.spent += work
	p.progress.Spend(work)
}

// negligible is the share of a radius that may be left to the drift.
const negligible = 0.01

// A measure on more than one state in wholeFrom is quicker to carry as a whole vector.
const wholeFrom = 3

// radius bounds |f·z_t|, with about the given work at most. It also returns w at one state, which is 0 with a horizon.
// blame, if not nil, is told each state's part of the radius.
func (p *paths) radius(t int, f *measure, work, at int, blame func(l *leg, state int, part float64)) (radius, visits float64) {
	if p.fundamental == nil && p.stationary && p.worthInverting() {
		p.fundamental = p.invert()
	}
	if p.fundamental != nil {
		return p.fundamental.radius(f, at, blame)
	}
	l, end := p.legs[t], p.spent+work
	states := len(l.drift)
	p.here.reset(states)
	p.visits.reset(states)
	p.here.add(f.states, f.masses, 1)
	// met is w·noise with no cancelling across time, and left is what was handed to the drift on the way.
	met, left, least := 0.0, 0.0, math.Inf(1)
	for whole := false; ; {
		whole = whole || blame == nil && wholeFrom*len(p.here.support) > states
		noise, drift, size := p.weigh(l, whole)
		left += p.rounding * size * l.mostDrift
		least = min(least, met+left+drift)
		next := p.next(t)
		// With a horizon, what has been met only grows.
		done := drift <= negligible*(met+left) || !p.stationary && met+left >= (1-negligible)*least
		if done || p.spent >= end || l.chain == nil || next == nil {
			left += drift
			break
		}
		if whole {
			met += noise
			if p.carryWhole(l); !p.stationary {
				t++
			}
			l = next
			continue
		}
		p.onward.reset(states)
		slight := negligible * noise / float64(len(p.here.support))
		for k, state := range p.here.support {
			mass := p.here.mass[state]
			if rest := math.Abs(mass) * l.drift[state]; rest <= slight || p.spent >= end {
				left += rest
				continue
			}
			if met += math.Abs(mass) * l.noise[state]; p.stationary {
				p.visits.add(p.here.support[k:k+1], one, mass)
			} else if blame != nil {
				blame(l, int(state), math.Abs(mass)*l.noise[state])
			}
			successors, chances := l.chain.Row(int(state))
			p.onward.add(successors, chances, p.discount*mass)
			p.spent += p.misses() * (10 + 3*len(successors))
		}
		if p.here, p.onward, l = p.onward, p.here, next; !p.stationary {
			t++
		}
	}
	if !p.stationary {
		return least * generous, 0
	}
	for _, state := range p.visits.support {
		part := math.Abs(p.visits.mass[state]) * l.noise[state]
		if radius += part; blame != nil {
			blame(l, int(state), part)
		}
	}
	if least < radius+left {
		return least * generous, 0
	}
	return (radius + left) * generous, p.visits.mass[at]
}

// misses is how much more a visit costs once the vectors have left the processor's caches.
func (p *paths) misses() int { return min(5, 1+len(p.here.mass)/8000) }

// weigh returns the sums of |here| times the noise, the drift and 1.
func (p *paths) weigh(l *leg, whole bool) (noise, drift, size float64) {
	if whole {
		p.scratch = mdp.Resize(p.scratch, len(l.drift))
		vec.Abs(p.scratch, p.here.mass)
		p.spend(50 + 2*len(p.scratch))
		return vec.Dot(p.scratch, l.noise), vec.Dot(p.scratch, l.drift), floats.Sum(p.scratch)
	}
	p.spend(20 + 6*p.misses()*len(p.here.support))
	for _, state := range p.here.support {
		mass := math.Abs(p.here.mass[state])
		noise, drift, size = noise+mass*l.noise[state], drift+mass*l.drift[state], size+mass
	}
	return noise, drift, size
}

// carryWhole moves here one step along the chain.
func (p *paths) carryWhole(l *leg) {
	p.here.listAll()
	if p.stationary {
		p.visits.listAll()
		vec.Add(p.visits.mass, p.visits.mass, p.here.mass)
	}
	p.scratch = mdp.Resize(p.scratch, l.chain.Distinct())
	clear(p.scratch)
	for state, mass := range p.here.mass {
		p.scratch[l.chain.RowOf[state]] += p.discount * mass
	}
	l.chain.MulVecTrans(p.here.mass, p.scratch, p.progress)
	p.spent += 2 * l.chain.Entries()
}

var one = []float64{1}

// generous raises a radius past the rounding of its own sums, none of whose terms is negative.
const generous = 1 + 1e-6

func (p *paths) next(t int) *leg {
	if p.stationary {
		return p.legs[t]
	}
	return p.legs[t+1]
}

// aroundMean sets dst[k] to a bound on |z_t(states[k]) − law·z_t|.
func (p *paths) aroundMean(dst []float64, t int, states []int32, law *measure, work int) {
	if p.fundamental != nil {
		p.fundamental.aroundMean(dst, states, law)
		return
	}
	var f measure
	for k, state := range states {
		f.states, f.masses = append(append(f.states[:0], law.states...), state), append(append(f.masses[:0], law.masses...), -1)
		dst[k], _ = p.radius(t, &f, work/len(states), 0, nil)
	}
}

// setDrift records a bound on |z|.
func (l *leg) setDrift(drift []float64) { l.drift, l.mostDrift = drift, vec.MaxAbs(drift) }
