package vec

import (
	"math"
	"slices"

	"mdpbounds/core/internal/progress"
)

// Counting returns 0 … n−1.
func Counting(n int) []int32 {
	list := make([]int32, n)
	for i := range list {
		list[i] = int32(i)
	}
	return list
}

// SortBy orders indices by rising key, and ties by index. Each type that is sorted
// adds its own copy of the library's sort to the module, so other lists sort their indices.
func SortBy(order []int32, key func(i int32) float64, progress *progress.Progress) {
	slices.SortFunc(order, func(i, j int32) int {
		progress.Spend(20)
		switch x, y := key(i), key(j); {
		case x < y:
			return -1
		case x > y:
			return 1
		}
		return int(i - j)
	})
}

// SortDescending sorts order, which lists each place in v, by falling value. It is a stable radix sort on single
// precision, so places that differ by little more than rounding stay as they were. space has two entries for each.
func SortDescending(order []int32, v []float64, space []int32) {
	keys, from, to := space[:len(v)], order, space[len(v):]
	middle, radius := Midrange(v)
	var starts [4][256]int32
	for s, value := range v {
		key := ^math.Float32bits(float32(math.Abs((value-middle)/(radius+0x1p-1000) + 1)))
		keys[s] = int32(key)
		starts[0][key&255]++
		starts[1][key>>8&255]++
		starts[2][key>>16&255]++
		starts[3][key>>24]++
	}
	for pass := range starts {
		next, total := &starts[pass], int32(0)
		for digit, count := range next {
			next[digit], total = total, total+count
		}
		for _, s := range from {
			at := &next[keys[s]>>(8*pass&31)&255]
			to[*at] = s
			*at++
		}
		from, to = to, from
	}
}
