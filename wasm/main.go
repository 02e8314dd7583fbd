//go:build js && wasm

// Command wasm is the module: it reads a request, calls core, and writes the reply.
// js/src/runtime/instance.ts calls these exports, in this order:
//
//	reserveFloats, reserveInts   room for each array of the request, the tape last
//	begin                        makes a job of them
//	advance                      runs it for a while, until it says that it is done; see also outlet.go
//	replyFloats, replyInts, …    where each array of the reply lies
//	end                          forgets the job, and cancels it if it is not done
package main

import (
	"runtime"
	"strings"
	"unsafe"

	"mdpbounds/wasm/calls"
	"mdpbounds/wasm/wire"
)

var (
	inbox wire.Arrays
	jobs  = map[int32]*calls.Job{}
	store = calls.NewStore(outlet{})
	// carried counts the bytes that have crossed the boundary since the last collection.
	carried int
)

// collectAfter is the traffic, in bytes, after which garbage is collected at
// once. The module's memory never shrinks, so a large call must reuse the last one's.
const collectAfter = 8 << 20

// timeLeft is the milliseconds that the host still grants to this turn.
//
//go:wasmimport host timeLeft
func timeLeft() float64

func main() { select {} }

// reserve skips the clearing that make does, since the shim fills the whole array. A Builder's room is not cleared.
func reserve[T float64 | int32](arrays *[][]T, length int32) *T {
	var room strings.Builder
	room.Grow(16 + int(length)*int(unsafe.Sizeof(T(0))))
	room.WriteByte(0)
	first := (*T)(unsafe.Pointer(unsafe.StringData(room.String())))
	*arrays = append(*arrays, unsafe.Slice(first, length))
	return first
}

func locate[T any](array []T) *T {
	if len(array) == 0 {
		return nil
	}
	carried += 8 * len(array)
	return &array[0]
}

//go:wasmexport reserveFloats
func ReserveFloats(length int32) *float64 {
	carried += 8 * int(length)
	return reserve(&inbox.Floats, length)
}

//go:wasmexport reserveInts
func ReserveInts(length int32) *int32 {
	carried += 4 * int(length)
	return reserve(&inbox.Ints, length)
}

//go:wasmexport begin
func Begin(id int32) {
	jobs[id], inbox = store.Begin(inbox), wire.Arrays{}
}

// Advance returns the share done, or -1 when the reply is ready.
//
//go:wasmexport advance
func Advance(id int32) float64 {
	done, finished := jobs[id].Advance(func() bool { return timeLeft() <= 0 })
	if finished {
		return -1
	}
	return done
}

//go:wasmexport replyTapeLength
func ReplyTapeLength(id int32) int32 {
	floats := jobs[id].Reply.Floats
	return int32(len(floats[len(floats)-1]))
}

// ReplyFloats counts from the end for a negative turn, so -1 is the tape.
//
//go:wasmexport replyFloats
func ReplyFloats(id, turn int32) *float64 {
	floats := jobs[id].Reply.Floats
	return locate(floats[(int(turn)+len(floats))%len(floats)])
}

//go:wasmexport replyInts
func ReplyInts(id, turn int32) *int32 { return locate(jobs[id].Reply.Ints[turn]) }

//go:wasmexport replyFlags
func ReplyFlags(id, turn int32) *uint8 { return locate(jobs[id].Reply.Flags[turn]) }

//go:wasmexport end
func End(id int32) {
	jobs[id].Stop()
	delete(jobs, id)
	if carried > collectAfter {
		carried = 0
		runtime.GC()
	}
}

// setGCPercent is that of runtime/debug, whose imports would add 160 KB to the module.
//
//go:linkname setGCPercent runtime/debug.setGCPercent
func setGCPercent(percent int32) int32

// CollectOften keeps the peak of a large heap low. The heap holds few pointers, so that is cheap beside a large call.
//
//go:wasmexport collectOften
func CollectOften() { setGCPercent(10) }

//go:wasmexport dispose
func Dispose(handle int32) { store.Dispose(int(handle)) }
