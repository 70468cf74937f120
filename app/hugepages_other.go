//go:build !linux

package app

func preferHugePages(int) {}
