package jmlfuzz.kelinci;

/** The first byte of a reply. The ordinals are Kelinci's numbers. */
enum Status {
    OK,
    TIMEOUT,
    CRASH,
    QUEUE_FULL,
    ERROR
}
