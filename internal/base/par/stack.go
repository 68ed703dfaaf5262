package par

// usualStack is about as much stack as a query uses.
const usualStack = 24 << 10

// GrowStack gives a new goroutine its stack in one step, while there is little to copy.
// Growing it by doubling took a twentieth of a warm call.
func GrowStack() { useFrame(0) }

//go:noinline
func useFrame(i int) byte {
	var frame [usualStack]byte
	return frame[i]
}
