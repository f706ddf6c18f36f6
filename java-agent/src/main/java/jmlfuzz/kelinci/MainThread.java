package jmlfuzz.kelinci;

/** The thread that calls the program's main method. Probes find their run through it. */
final class MainThread extends Thread {
    Run run;

    MainThread(Runnable work) {
        super(work, "main");
    }
}
