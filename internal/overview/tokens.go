package overview

import "unicode/utf8"

// Tokens estimates what one line of code and its line end cost a language
// model. Bytes are a poor guide: a signature's cost lies in its number of words and marks.
func Tokens(line string) float64 { return float64(utf8.RuneCountInString(line)+1) / 3.4 }
