// Preloaded into redis-server, this sets its clock back an hour once the file CLOCK_FILE exists.
#include <stdlib.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>

int gettimeofday(struct timeval *restrict now, void *restrict zone) {
  struct timespec real;
  clock_gettime(CLOCK_REALTIME, &real);
  now->tv_sec = real.tv_sec;
  now->tv_usec = real.tv_nsec / 1000;
  if (access(CLOCK_FILE, F_OK) == 0) {
    now->tv_sec -= 3600;
  }
  return 0;
}
