/**
 * Loads the program and its libraries, and adds to their classes what a worker needs: probes in
 * dependencies, or JaCoCo's. A class that cannot be changed is loaded as it is.
 */
package jmlfuzz.worker.loading;
