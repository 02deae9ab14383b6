package extension

var ofThisSystem []*Extension
