package java.util;

/** A class for --patch-module to add to java.base. */
public class Added {}
