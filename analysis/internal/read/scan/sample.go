package scan

import "bytes"

// sample is the start of a line that holds a landmark.
type sample struct {
	text     []byte
	landmark *landmark
	start    int // of the JVM's first visible character
	// neighbours are the starts of the lines before and after it.
	neighbours [2][]byte
}

// A file is sampled in equal parts, each read until it has given enough or too much of it holds nothing of ours.
const (
	sampledParts   = 16
	samplesPerPart = 16
	// A small file has fewer parts, or sampling would take longer than reading it.
	fewestSampledParts = 4
	usualSampledPart   = 16 << 10
	minSampledPart     = 4 << 10
	maxSampledPart     = 8 << 20
	// maxUnmatchedBytes bounds the text of a part that patterns are run on to no avail, as they are slow.
	maxUnmatchedBytes = 256 << 10
)

// sample collects landmarks from all over the file. It starts again if it finds that spaces were made non-breaking.
func (t *Text) sample() ([]sample, error) {
	var samples []sample
	part := max(t.File.Size()/sampledParts+1, min(t.File.Size()/fewestSampledParts+1, usualSampledPart), minSampledPart)
	for from := int64(0); from < t.File.Size(); from += part {
		s := t.probe(from, from+min(part, maxSampledPart))
		s.keepDecorators = true
		found, hardSpace := samplePart(s)
		if err := s.endProbe(); err != nil {
			return nil, err
		}
		if hardSpace != "" {
			t.hardSpace = hardSpace
			return t.sample()
		}
		samples = append(samples, found...)
	}
	return samples, nil
}

func samplePart(s *Scanner) (samples []sample, hardSpace string) {
	unmatched, enough := 0, samplesPerPart
	var previous []byte
	for afterSample := false; s.Scan(); {
		text := s.Line().Text
		text = text[:min(len(text), landmarkReach)]
		if afterSample {
			samples[len(samples)-1].neighbours[1] = bytes.Clone(text)
		}
		if len(samples) == enough || unmatched > maxUnmatchedBytes {
			break
		}
		if s.text.hardSpace == "" {
			if hardSpace = hardSpaceIn(text); hardSpace != "" {
				return nil, hardSpace
			}
		}
		found, start, searched := searchLandmarks(text)
		if found == nil && searched {
			unmatched += len(text)
		}
		if afterSample = found != nil; afterSample {
			samples = append(samples, sample{bytes.Clone(text), found, start, [2][]byte{bytes.Clone(previous)}})
			if len(samples) == 1 && samples[0].timestampSize() > 0 {
				enough *= 4 // every line is a sample then, whatever comes after the clock
			}
		}
		previous = append(previous[:0], text...)
	}
	return samples, ""
}
