/* The processor time that Linux's control groups allow this process, as in `docker run --cpus`. */
#ifndef BS_BASE_CPU_QUOTA_H
#define BS_BASE_CPU_QUOTA_H

/* In cores: the least quota of its group and of those above it, in cgroup v2 or v1. Infinite if
 * there is none. `root` is the folder that holds proc and sys, which is "" but in tests. */
double bs_cpu_quota(const char *root);

#endif
