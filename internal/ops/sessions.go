package ops

func sessionOps() []Op { return nil }
