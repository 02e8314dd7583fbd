package newton

import "math"

// Probe is a concave function's rise and slope at some length along a line.
type Probe struct{ Length, Rise, Slope float64 }

const (
	// spent is the share of the first slope that may remain. So little makes a search that
	// meets a sharp bend stop inside it, where the next step can see its curvature.
	spent      = 0.25
	mostProbes = 20
)

// Search looks along a line for a length where the function has risen and its
// slope, which starts positive, is nearly spent. It goes no further than 1. A rise
// smaller than noise is taken from the slopes instead.
//
// The last call of probe is at the length returned, which is 0 if nothing rises.
func Search(slope, noise float64, probe func(length float64) (rise, slope float64)) Probe {
	low, high, length := Probe{Slope: slope}, Probe{}, 1.0
	for range mostProbes {
		at := Probe{Length: length}
		at.Rise, at.Slope = probe(length)
		if length*slope < noise && math.Abs(at.Rise) < noise {
			at.Rise = low.Rise + (length-low.Length)*(low.Slope+at.Slope)/2
		}
		switch {
		case at.Slope > spent*slope:
			low = at
		case at.Rise > low.Rise && at.Slope >= -slope:
			return at
		default:
			high = at
		}
		if high.Length == 0 {
			return at
		}
		// The tangents cross at a kink if there is one, and otherwise halfway.
		width := high.Length - low.Length
		crossing := (high.Rise - low.Rise - high.Slope*width) / (low.Slope - high.Slope)
		if !(crossing > width/100) {
			crossing = width / 100
		}
		length = low.Length + min(crossing, 0.9*width)
	}
	probe(low.Length)
	return low
}
