package system

import (
	"math"
	"math/rand/v2"
	"slices"
	"sort"

	"mdpbounds/core/internal/vec"
	"mdpbounds/core/interval"
	"mdpbounds/core/mdp"
)

// Noise is the law of w on one coordinate. Along a line, a table is a sum of steps
// and ramps, so the expectation of any table follows from two functions:
//
//	Φ(z) = P(z + w ≥ 0)      Ψ(z) = E max(0, z + w)
type Noise interface {
	// at returns Φ(z) and Ψ(z).
	at(z float64) (step, ramp float64)
	// around encloses Φ and Ψ from z − radius to z + radius, but for rounding.
	around(z, radius float64) kernel
	summary() summary
	draw(random *rand.Rand) float64
}

// summary is what a convolution must know of a law besides its kernel.
type summary struct {
	mean float64
	// reach holds w, but for a chance of at most tail on each side.
	reach interval.Interval
	tail  float64
	// terms is the length of the sums behind Φ and Ψ.
	terms int
}

// line is an interval.Affine of one variable.
type line struct{ mid, slope, radius float64 }

// kernel encloses Φ and Ψ on a cell.
type kernel struct{ step, ramp line }

// byEnds is around for any law: Φ rises, and Ψ is convex with slope Φ.
func byEnds(w Noise, z, radius float64) kernel {
	// The ends are moved strictly outward, past any atom that lies on one.
	ends := interval.Around(z, radius+interval.Rounding*math.Abs(z))
	stepLow, rampLow := w.at(interval.Down(ends.Low))
	stepHigh, rampHigh := w.at(interval.Up(ends.High))
	rise := stepHigh - stepLow
	sag := rise * radius / 2 // The most by which Ψ can lie below its chord.
	return kernel{
		step: line{mid: stepLow + rise/2, radius: rise / 2},
		ramp: line{(rampLow + rampHigh - sag) / 2, (rampHigh - rampLow) / 2, sag / 2},
	}
}

func checkWidth(path, what string, width float64) error {
	if width == 0 || (width >= 1/mdp.LargestInput && width <= mdp.LargestInput) {
		return nil
	}
	return mdp.Invalid(path, "is %v. Give %s: 0, or from 1e-100 to 1e100.", width, what)
}

type gaussian struct{ σ float64 }

// Gaussian returns normal noise of mean 0.
func Gaussian(path string, deviation float64) (Noise, error) {
	if err := checkWidth(path, "a standard deviation", deviation); err != nil || deviation == 0 {
		return nil, err
	}
	return gaussian{deviation}, nil
}

func bell(t float64) float64 { return math.Exp(-t*t/2) / (math.Sqrt2 * math.SqrtPi) }

func normalCDF(t float64) float64 { return math.Erfc(-t/math.Sqrt2) / 2 }

func (g gaussian) at(z float64) (step, ramp float64) {
	step = normalCDF(z / g.σ)
	return step, z*step + g.σ*bell(z/g.σ)
}

// around is Taylor's theorem, with Ψ′ = Φ, Φ′ = φ and φ′(t) = −t φ(t), in units of σ.
func (g gaussian) around(z, radius float64) kernel {
	t, ρ := z/g.σ, radius/g.σ
	if ρ > 0.75 {
		return byEnds(g, z, radius)
	}
	Φ, φ := normalCDF(t), bell(t)
	bend := bell(max(0, math.Abs(t)-ρ)) * ρ * ρ / 4
	above, below := max(0, ρ-t)*bend, max(0, ρ+t)*bend
	return kernel{
		step: line{Φ + above - below, φ * ρ, above + below},
		ramp: line{z*Φ + g.σ*(φ+bend), Φ * radius, g.σ * bend},
	}
}

func (g gaussian) summary() summary {
	// P(w > 7σ) is 1.28e-12.
	return summary{reach: interval.Interval{Low: -7 * g.σ, High: 7 * g.σ}, tail: 1.3e-12}
}

func (g gaussian) draw(random *rand.Rand) float64 { return float64(g.σ * random.NormFloat64()) }

type uniform struct{ half float64 }

// Uniform returns noise that is even from −halfWidth to halfWidth.
func Uniform(path string, halfWidth float64) (Noise, error) {
	if err := checkWidth(path, "a half-width", halfWidth); err != nil || halfWidth == 0 {
		return nil, err
	}
	return uniform{halfWidth}, nil
}

func (u uniform) at(z float64) (step, ramp float64) {
	step = min(1, max(0, (z+u.half)/(2*u.half)))
	return step, u.half*step*step + max(0, z-u.half)
}

// around is exact within the law's reach, where Φ is a line and Ψ a parabola.
func (u uniform) around(z, radius float64) kernel {
	if math.Abs(z)+radius > u.half {
		return byEnds(u, z, radius)
	}
	Φ, Ψ := u.at(z)
	rise := radius / (2 * u.half)
	bend := rise * radius / 4
	return kernel{step: line{Φ, rise, 0}, ramp: line{Ψ + bend, Φ * radius, bend}}
}

func (u uniform) summary() summary {
	return summary{reach: interval.Interval{Low: -u.half, High: u.half}}
}

func (u uniform) draw(random *rand.Rand) float64 { return float64(u.half * (2*random.Float64() - 1)) }

// discrete lists its values from the greatest down. Entry k of mass and moment sums p and p·w over the first k.
type discrete struct{ values, mass, moment []float64 }

// Discrete returns noise that takes each value with its probability.
func Discrete(path string, values, probabilities []float64) (Noise, error) {
	if err := mdp.CheckFinite(path+".values", values); err != nil {
		return nil, err
	}
	if err := mdp.CheckLaw(path+".probabilities", probabilities, len(values)); err != nil {
		return nil, err
	}
	order := slices.DeleteFunc(vec.Counting(len(values)), func(i int32) bool { return probabilities[i] == 0 })
	vec.SortBy(order, func(i int32) float64 { return -values[i] }, nil)
	d := discrete{mass: []float64{0}, moment: []float64{0}}
	for k, i := range order {
		d.values = append(d.values, values[i])
		d.mass = append(d.mass, d.mass[k]+probabilities[i])
		d.moment = append(d.moment, d.moment[k]+probabilities[i]*values[i])
	}
	return d, nil
}

func (d discrete) at(z float64) (step, ramp float64) {
	k := sort.Search(len(d.values), func(k int) bool { return d.values[k] < -z })
	return d.mass[k], z*d.mass[k] + d.moment[k]
}

func (d discrete) around(z, radius float64) kernel { return byEnds(d, z, radius) }

func (d discrete) summary() summary {
	n := len(d.values)
	return summary{mean: d.moment[n], reach: interval.Interval{Low: d.values[n-1], High: d.values[0]}, terms: n}
}

func (d discrete) draw(random *rand.Rand) float64 {
	k, _ := slices.BinarySearch(d.mass[1:len(d.values)], random.Float64())
	return d.values[k]
}
