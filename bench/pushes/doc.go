// Package pushes measures what a second review of a pull request sends, after a push of one line.
//
//	go test ./bench/pushes -v -args CLONE...
package pushes
