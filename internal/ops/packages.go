package ops

func packageOps() []Op { return nil }
