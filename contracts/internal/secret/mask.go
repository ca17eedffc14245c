package secret

// Filler takes the place of each byte of a credential. A letter means nothing in any markup, and leaves word edges where they were.
const Filler = "X"

// Mask overwrites the credentials in text. Every offset and line end stays where it was.
func Mask(text string) string {
	findings := Scan(text)
	if len(findings) == 0 {
		return text
	}
	masked := []byte(text)
	for _, found := range findings {
		for i := found.Start; i < found.End; i++ {
			if text[i] != '\n' && text[i] != '\r' && text[i] != '\f' {
				masked[i] = Filler[0]
			}
		}
		// A limit on length may have ended the finding inside a character.
		for i := found.End; i < len(text) && text[i]&0xc0 == 0x80; i++ {
			masked[i] = Filler[0]
		}
	}
	return string(masked)
}
