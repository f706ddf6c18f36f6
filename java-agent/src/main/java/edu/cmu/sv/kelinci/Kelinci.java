package edu.cmu.sv.kelinci;

import jmlfuzz.kelinci.ServerMain;

/** Starts jmlfuzz's server under the class name that scripts written for Kelinci use. */
public final class Kelinci {
    private Kelinci() {}

    public static void main(String[] args) {
        ServerMain.main(args);
    }
}
